"""The trash, `hqlc check`, and warehouses that are old, read-only or out of room."""

import os
import resource
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HQLC = os.environ["HQLC"]
FORMAT_1 = Path(__file__).resolve().parent.parent / "warehouse" / "format-1"
PARTITIONED = """
CREATE TABLE t (id INT COMMENT 'kept') PARTITIONED BY (p STRING);
INSERT INTO t PARTITION (p='a') VALUES (1);
INSERT INTO t PARTITION (p='b') VALUES (2);
"""


class StorageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.warehouse = self.folder / "warehouse"

    def hqlc(self, *arguments, status=0, prefix=(), **options):
        result = subprocess.run(
            [*prefix, HQLC, *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout if status == 0 else result.stdout + result.stderr

    def rows(self, sql, **options):
        return sorted(self.hqlc("-S", "-e", sql, **options).splitlines())

    def test_a_dropped_table_comes_back_with_its_metadata(self):
        before = self.rows(PARTITIONED + "SHOW CREATE TABLE t; SELECT * FROM t")
        self.rows("DROP TABLE t")
        self.assertRegex(self.hqlc("trash", "list"), r"drop table .* default.t \(2 partitions\)")
        self.hqlc("trash", "restore", "t")
        self.assertEqual(self.rows("SHOW CREATE TABLE t; SELECT * FROM t"), before)
        self.assertEqual(self.hqlc("trash", "list"), "The trash is empty.\n")
        self.hqlc("check")

    def test_a_table_whose_name_is_taken_comes_back_under_another(self):
        self.rows(PARTITIONED + "DROP TABLE t; CREATE TABLE t AS SELECT 9")
        self.assertIn("--as", self.hqlc("trash", "restore", "t", status=1))
        self.hqlc("trash", "restore", "t", "--as", "old")
        self.assertEqual(self.rows("SELECT * FROM old; SELECT * FROM t"), ["1\ta", "2\tb", "9"])
        self.hqlc("check")

    def test_restoring_an_overwrite_can_itself_be_undone(self):
        self.rows("CREATE TABLE t AS SELECT 1; INSERT OVERWRITE TABLE t VALUES (22)")
        for expected in ("1", "22"):
            self.hqlc("trash", "restore", "t")
            self.assertEqual(self.rows("SELECT * FROM t"), [expected])
            self.hqlc("check")

    def test_partitions_come_back(self):
        self.rows(
            PARTITIONED + "ALTER TABLE t DROP PARTITION (p='a');"
            "INSERT OVERWRITE TABLE t PARTITION (p='b') VALUES (3)"
        )
        self.hqlc("trash", "restore", "2", "--as", "old")
        self.hqlc("trash", "restore", "1")
        self.assertEqual(self.rows("SELECT * FROM t"), ["1\ta", "3\tb"])
        self.assertEqual(self.rows("SELECT * FROM old"), ["2\tb"])

    def test_a_database_and_its_tables_come_back_in_any_order(self):
        self.rows(
            "CREATE DATABASE d COMMENT 'kept'; CREATE TABLE d.t AS SELECT 1;"
            "CREATE VIEW d.v AS SELECT * FROM d.t; DROP DATABASE d CASCADE"
        )
        for name in ("d.v", "d", "d.t"):
            self.hqlc("trash", "restore", name)
        self.assertEqual(self.rows("SELECT * FROM d.v"), ["1"])
        self.assertIn("kept", self.rows("DESCRIBE DATABASE d")[0])

    def test_removed_and_replaced_files_come_back(self):
        notes = self.folder / "out" / "notes.txt"
        notes.parent.mkdir()
        notes.write_text("mine")
        for statement in ("dfs -rm -r out", "INSERT OVERWRITE LOCAL DIRECTORY 'out' SELECT 1"):
            self.rows(statement)
            self.assertFalse(notes.exists())
            self.hqlc("trash", "restore", "out")
            self.assertEqual(list(notes.parent.iterdir()), [notes])

    def test_emptying_the_trash_frees_its_files(self):
        self.rows(PARTITIONED + "DROP TABLE t")
        self.assertEqual(self.hqlc("trash", "empty"), "Removed 1 entry (4).\n")
        self.assertEqual(list(self.warehouse.rglob("000000_0")), [])

    def test_check_reports_what_changed_behind_the_metastore(self):
        self.rows(PARTITIONED)
        (self.warehouse / "t/p=a").rename(self.warehouse / "t/p=c")
        (self.warehouse / "t/p=b/extra").write_text("3\n")
        report = self.hqlc("check", status=1)
        self.assertRegex(report, r"default.t/p=a: its folder .* is missing")
        self.assertRegex(report, r"default.t/p=b: the files .* are not those last recorded")
        self.assertIn("default.t/p=c: has a folder but is not in the metastore", report)
        self.rows("MSCK REPAIR TABLE t SYNC PARTITIONS; ANALYZE TABLE t COMPUTE STATISTICS")
        self.hqlc("check")

    def test_format_version_1_opens(self):
        shutil.copytree(FORMAT_1, self.warehouse)
        self.assertEqual(self.rows("SELECT * FROM shop.large"), ['2\t20.50\t[{"k":"茶"}]\t2024/02'])
        definition = self.hqlc("-S", "-e", "DESCRIBE FORMATTED shop.orders")
        for fact in ("订单", "orders_key", "Order(col:id, order:0)", "field.delim"):
            self.assertIn(fact, definition)
        self.assertIn("shop.shout", self.rows("SHOW FUNCTIONS"))
        statistics = self.rows("DESCRIBE FORMATTED shop.orders PARTITION (month='2024/02') id")
        self.assertIn(["max", "2"], [line.split() for line in statistics])
        self.hqlc("trash", "restore", "gone")
        self.assertEqual(self.rows("INSERT INTO gone VALUES (8); SELECT * FROM gone"), ["7", "8"])
        self.hqlc("check")

    def test_a_read_only_warehouse_can_be_read(self):
        self.rows(PARTITIONED)
        subprocess.run(["chmod", "-R", "a-w", self.warehouse], check=True)
        self.addCleanup(subprocess.run, ["chmod", "-R", "u+w", self.warehouse])
        # Root heeds modes only without this capability.
        prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        script = "CREATE TEMPORARY TABLE c AS SELECT id FROM t; SELECT * FROM c"
        self.assertEqual(self.rows(script, prefix=prefix), ["1", "2"])
        self.assertIn("is read-only", self.hqlc("-e", "DROP TABLE t", status=1, prefix=prefix))

    def test_running_out_of_room_changes_nothing(self):
        self.rows("CREATE TABLE t AS SELECT 'old'")
        error = self.hqlc(
            "-e",
            "INSERT OVERWRITE TABLE t SELECT space(2000000)",
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)),
        )
        self.assertIn("File too large", error)
        self.assertEqual(self.rows("SELECT * FROM t"), ["old"])


if __name__ == "__main__":
    unittest.main()
