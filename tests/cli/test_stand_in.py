"""Standing in for hive, hdfs and hadoop through links."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

LINKS = Path(os.environ["HQLC"]).parents[1] / "libexec/hqlc"


class StandInTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def sh(self, command):
        environment = {"PATH": f"{LINKS}:{os.defpath}", "HOME": str(self.folder)}
        options = {"cwd": self.folder, "env": environment, "capture_output": True, "text": True}
        return subprocess.run(["sh", "-ec", command], check=False, **options)

    def test_the_links_share_one_file_system(self):
        result = self.sh("""
            echo 7 > seven
            hdfs dfs -mkdir -p hdfs:///landing
            hadoop fs -put seven hdfs:///landing/
            hive -e "CREATE EXTERNAL TABLE t (n INT) LOCATION 'hdfs:///landing'; SELECT n + 1 FROM t"
        """)
        self.assertEqual(result.stdout, "8\n", result.stderr)

    def test_other_hadoop_commands_are_refused(self):
        for command in ["hadoop jar job.jar", "hdfs"]:
            result = self.sh(command)
            self.assertEqual(result.returncode, 2)
            self.assertIn("stands in only for", result.stderr)

    def test_a_shell_escape_uses_the_warehouse_of_its_session(self):
        self.sh("hive --warehouse other -e '!hdfs dfs -mkdir hdfs:///made;'")
        self.assertEqual(self.sh("hive dfs --warehouse other -test -d hdfs:///made").returncode, 0)
        self.assertEqual(self.sh("hdfs dfs -test -d hdfs:///made").returncode, 1)

    def test_hiverc_runs_first_unless_there_is_an_init_file(self):
        (self.folder / ".hiverc").write_text("SET hivevar:from=hiverc;")
        (self.folder / "init.hql").write_text("SET hivevar:other=1;")
        self.assertEqual(self.sh("hive -e 'SELECT \"${from}\"'").stdout, "hiverc\n")
        self.assertIn("undefined", self.sh("hive -i init.hql -e 'SET hivevar:from'").stdout)

    def test_spark_is_noted_once(self):
        sql = "'SET hive.execution.engine=spark; SELECT 1; SELECT 2'"
        result = self.sh(f"hive -e {sql}")
        self.assertEqual(result.stdout, "1\n2\n")
        self.assertEqual(result.stderr.count("runs on this machine"), 1)
        self.assertEqual(self.sh(f"hive -S -e {sql}").stderr, "")
