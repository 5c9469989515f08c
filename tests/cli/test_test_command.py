"""`hqlc test`: what passes, what fails and how it is told, and that a test stays in its warehouse."""

import fcntl
import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path
from xml.etree import ElementTree

HQLC = os.environ["HQLC"]
CASES = Path(__file__).parent / "script_tests"
PEOPLE = "ddl: {sql: 'CREATE TABLE t (id INT, name STRING) STORED AS ORC'}\n"


class TestCommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def hqlc(self, *arguments, cwd=None):
        command = [HQLC, *arguments]
        return subprocess.run(
            command, cwd=cwd or self.folder, capture_output=True, text=True, check=False
        )

    def run_yaml(self, text, *arguments):
        (self.folder / "a.test.yaml").write_text(textwrap.dedent(text))
        return self.hqlc("test", *arguments)

    def assert_passes(self, result, count=1):
        self.assertEqual((result.stdout, result.returncode), (f"{count} passed, 0 failed\n", 0))

    def test_passing_cases(self):
        count = sum(path.read_text().count("- name:") for path in CASES.glob("passing/*.test.yaml"))
        self.assert_passes(self.hqlc("test", CASES / "passing"), count)

    def test_failures_are_explained(self):
        result = self.hqlc("test", "failing.test.yaml", cwd=CASES)
        self.assertEqual(result.stdout, (CASES / "failing.out").read_text())
        self.assertEqual(result.returncode, 1)

    def test_mistakes_are_named_with_their_line(self):
        mistakes = {
            "expcet: {t: []}": "did you mean 'expect'?",
            "expect: {t: [[1, a]}": "invalid YAML",
            "expect: {t: [], t: []}": "'t' is given twice",
            "expect: {t: }": "[] for none",
            "expect: {u: []}": "unknown table 'u'",
            "expect: {t: [{nmae: a}]}": "did you mean 'name'?",
            "expect: {t: [[1]]}": "expected 2 values (id, name), not 1",
            "expect: {t: [[1.5, a]]}": "'1.5' is not a value of type int",
            "expect: {t: [[1, {a: b}]]}": "put JSON text in single quotes",
            "expect: {t: absent.csv}": "cannot read absent.csv",
            "expect: &loop {t: *loop}": "values nest more than",
            "script: absent.hql": "no file matches absent.hql",
            "script: SELECT 1": "statements go under `sql:`",
            "now: 2024-02-30 10:00:00": "is not a value of type timestamp",
            "assert: SELECT 1": "an assertion selects conditions",
            "assert: SELECT id > 0 FROM t": "has no rows",
            "tests: [{name: idle}]": "this test checks nothing",
        }
        for number, line in enumerate(mistakes):
            (self.folder / f"{number:02}.test.yaml").write_text(PEOPLE + line)
        reports = self.hqlc("test").stdout.split("FAIL ")[1:]
        for number, (message, report) in enumerate(zip(mistakes.values(), reports, strict=True)):
            with self.subTest(message):
                self.assertIn(message, report)
                self.assertIn(f"--> {number:02}.test.yaml:2:", report)

    def test_files_as_windows_saves_them(self):
        (self.folder / "t.csv").write_bytes('\ufeffID, Name\r\n\r\n1,"北京\r\n,""x"""'.encode())
        text = PEOPLE + 'given: {t: t.csv}\nexpect: {t: [[1, "北京\\n,\\"x\\""]]}'
        self.assert_passes(self.run_yaml("\ufeff" + text.replace("\n", "\r\n")))
        for data, message in [
            ("id,name\n1,北京".encode("gbk"), "save the file as UTF-8"),
            ("id,name\n1,a".encode("utf-16-le"), "save the file as UTF-8"),
            (b"id;name\n1;a", "give `separator`"),
            (b'id,name\n1,"a', "never closed"),
        ]:
            (self.folder / "t.csv").write_bytes(data)
            self.assertIn(message, self.hqlc("test").stdout)

    def test_nothing_outside_the_warehouse_changes(self):
        (self.folder / "data").mkdir()
        (self.folder / "data/rows").write_text("7\n")
        (self.folder / "hqlc.yaml").write_text("mounts: {'hdfs://prod/data': data}")
        (self.folder / "s.hql").write_text("""
            CREATE TABLE a (n INT) LOCATION '${here}/data';
            CREATE TABLE b (n INT) LOCATION 'hdfs://prod/data';
            CREATE TABLE c (n INT) LOCATION '../../../../../../../..${here}/c';
            INSERT OVERWRITE TABLE a VALUES (1);
            INSERT OVERWRITE TABLE b VALUES (2);
            LOAD DATA INPATH 'file://${here}/data' INTO TABLE c;
            LOAD DATA LOCAL INPATH 'data/rows' INTO TABLE c;
            DROP TABLE a PURGE;
            DROP TABLE b PURGE;
            INSERT OVERWRITE DIRECTORY 'data' SELECT 3;
            INSERT OVERWRITE LOCAL DIRECTORY 'out' SELECT 4;
            LOAD DATA LOCAL INPATH 'out' INTO TABLE c;
            EXPORT TABLE c TO '${here}/exported';
            dfs -put data/rows hdfs:///put;
            dfs -get hdfs:///put got;
            !hdfs dfs -rm -r -skipTrash ${here}/data;
        """)
        text = (
            f"variables: {{here: '{self.folder}'}}\nscript: s.hql\nexpect: {{c: [[1], [7], [4]]}}"
        )
        self.assert_passes(self.run_yaml(text))
        left = sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))
        self.assertEqual(left, ["a.test.yaml", "data", "data/rows", "hqlc.yaml", "s.hql"])
        self.assertEqual((self.folder / "data/rows").read_text(), "7\n")

    def test_junit_keeps_text_as_text(self):
        text = r"""
            tests:
              - {name: "<b>&\"\x01 北京", assert: {query: "SELECT ']]></failure>'", rows: []}}
              - {name: fine, assert: SELECT true}
        """
        self.run_yaml(text, "--junit", "reports/junit.xml")
        root = ElementTree.parse(self.folder / "reports/junit.xml").getroot()
        self.assertEqual((root.get("tests"), root.get("failures")), ("2", "1"))
        failed, passed = root.iter("testcase")
        self.assertEqual((failed.get("name"), failed.get("line")), ('<b>&"␁ 北京', "3"))
        self.assertIn("+ ]]></failure>", failed.find("failure").text)
        self.assertEqual(len(passed), 0)

    def test_a_hung_test_costs_only_itself(self):
        text = """
            tests:
              - {name: hangs, script: {sql: '!flock a.test.yaml true'}, assert: SELECT true}
              - {name: fine, assert: SELECT true}
        """
        (self.folder / "a.test.yaml").touch()
        with (self.folder / "a.test.yaml").open() as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            command = [HQLC, "test", "--jobs", "1", "--timeout", "2"]
            Path(held.name).write_text(textwrap.dedent(text))
            result = subprocess.run(
                command, cwd=self.folder, stdout=subprocess.PIPE, text=True, check=False
            )
        self.assertIn("took more than 2 s", result.stdout)
        self.assertTrue(result.stdout.endswith("1 passed, 1 failed\n"))

    def test_a_failed_warehouse_can_be_kept(self):
        text = PEOPLE + "given: {t: [[1, a]]}\nexpect: {t: []}"
        kept = re.search("its warehouse is (.*)", self.run_yaml(text, "--keep", "kept").stdout)[1]
        self.assertEqual(self.hqlc("--warehouse", kept, "-e", "SELECT * FROM t").stdout, "1\ta\n")
        self.assertIn("is not empty", self.hqlc("test", "--keep", "kept").stderr)

    def test_running_nothing_is_an_error(self):
        self.assertEqual(self.hqlc("test").returncode, 2)
        text = "tests: [{name: one, assert: SELECT true}, {name: two, assert: SELECT false}]"
        self.assert_passes(self.run_yaml(text, "-k", "one"))
        self.assertEqual(self.hqlc("test", "-k", "three").returncode, 2)
