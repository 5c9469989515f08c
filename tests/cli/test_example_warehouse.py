"""examples/warehouse, as `hqlc init` writes it. The expected rows are those of Apache Hive 2.3.9."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HQLC = Path(os.environ["HQLC"]).resolve()
EXAMPLE = Path(__file__).parents[2] / "examples" / "warehouse"
EXPECTED = Path(__file__).with_name("example_warehouse.out")
DAYS = ["2024-05-01", "2024-05-02", "2024-05-03"]
DETAIL = """
    SELECT * FROM dwd.customer_history ORDER BY customer_id, start_date;
    SELECT * FROM dws.customer_day ORDER BY dt, customer_id;
"""


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        str(path.relative_to(folder)): (path.read_bytes(), os.access(path, os.X_OK))
        for path in files
        if not path.is_relative_to(folder / "build")
    }


class ExampleWarehouseTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *command, status=0):
        links = HQLC.parents[1] / "libexec" / "hqlc"
        environment = os.environ | {"PATH": f"{links}:{os.environ['PATH']}", "HOME": self.folder}
        result = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout

    def test_init_writes_the_example(self):
        self.run_program(HQLC, "init", "new/shop")
        self.assertEqual(contents(self.folder / "new/shop"), contents(EXAMPLE))

    def test_init_overwrites_nothing(self):
        for name in ["ddl/ods.hql", "etl"]:
            folder = self.folder / Path(name).name
            (folder / name).parent.mkdir(parents=True)
            (folder / name).write_text("mine")
            self.run_program(HQLC, "init", folder, status=2)
            self.assertEqual(contents(folder), {name: (b"mine", False)})
        (self.folder / "README.md").write_text("mine")
        self.assertIn("Kept your README.md", self.run_program(HQLC, "init"))
        self.assertEqual((self.folder / "README.md").read_text(), "mine")

    def test_its_tests_pass_and_lint_is_clean(self):
        self.run_program(HQLC, "init")
        self.assertEqual(self.run_program(HQLC, "test"), "5 passed, 0 failed\n")
        self.assertEqual(self.run_program(HQLC, "lint", "--format", "json", ".").strip(), "[]")

    def test_the_daily_job_gives_hives_rows(self):
        self.run_program(HQLC, "init")
        self.run_program("bin/setup.sh")
        reports = []
        for day in DAYS:
            self.run_program("bin/generate_data.py", day)
            reports.append(self.run_program("bin/daily.sh", day))
        self.assertEqual(self.run_program("bin/daily.sh", DAYS[-1]), reports[-1])
        detail = self.run_program("hive", "-e", DETAIL)
        self.assertEqual("".join(reports) + detail, EXPECTED.read_text())
