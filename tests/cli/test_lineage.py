"""`hqlc lineage`. Each lineage/NAME.hql must print NAME.out."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

HQLC = os.environ["HQLC"]
CASES = Path(__file__).parent / "lineage"
# Readers come before the files that define what they read.
PROJECT = {
    "a_report.sh": 'hive -e "CREATE TABLE ads.report AS SELECT total FROM dws.sales"\n',
    "b_sales.hql": "CREATE TABLE dws.sales AS\nSELECT shop, sum(amount) total FROM ods.orders "
    "WHERE id > 0 GROUP BY shop;",
    "c_ids.hql": "CREATE VIEW dws.ids AS SELECT id FROM ods.orders;",
    "ddl/orders.ddl": "CREATE TABLE ods.orders (id INT, shop STRING, amount DOUBLE);",
}
ODD_PATH = '/a"]; x --> y <b>&amp;</b> \\N #1;'


class LineageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "ddl").mkdir()
        for name, text in PROJECT.items():
            (self.folder / name).write_text(text)

    def hqlc(self, *arguments, **options):
        options = {"cwd": self.folder, "input": ""} | options
        return subprocess.run(
            [HQLC, *arguments], capture_output=True, text=True, check=False, **options
        )

    def graph(self, *arguments):
        return json.loads(self.hqlc("lineage", "--format", "json", *arguments).stdout)

    def column_edges(self, *arguments):
        return {
            tuple(f"{edge[end]['table']}.{edge[end]['column']}" for end in ("from", "to"))
            for edge in self.graph(*arguments)["columnEdges"]
        }

    def draw_odd_path(self, form):
        literal = ODD_PATH.replace("\\", "\\\\")
        sql = f"CREATE TABLE t (a INT); INSERT OVERWRITE DIRECTORY '{literal}' SELECT a FROM t"
        return self.hqlc("lineage", "--format", form, "-", input=sql).stdout

    def test_cases(self):
        for case in sorted(CASES.glob("*.hql")):
            with self.subTest(case.name):
                result = self.hqlc("lineage", case.name, cwd=CASES)
                self.assertEqual(result.stderr, "")
                self.assertEqual(result.stdout, case.with_suffix(".out").read_text())

    def test_upstream_of_a_column_crosses_files(self):
        self.assertEqual(
            self.column_edges("--upstream", "report.total"),
            {("ods.orders.amount", "dws.sales.total"), ("dws.sales.total", "ads.report.total")},
        )

    def test_downstream_of_a_column_includes_the_tables_that_filter_by_it(self):
        self.assertEqual(
            self.column_edges("--downstream", "ODS.orders.id", "."),
            {("ods.orders.id", "dws.ids.id"), ("ods.orders.id", "dws.sales.None")},
        )

    def test_upstream_of_a_table(self):
        graph = self.graph("--tables", "--upstream", "sales")
        self.assertEqual([table["name"] for table in graph["tables"]], ["dws.sales", "ods.orders"])
        self.assertEqual(
            graph["tableEdges"],
            [{"from": "ods.orders", "to": "dws.sales", "file": "b_sales.hql", "line": 1}],
        )
        self.assertEqual(graph["columnEdges"], [])

    def test_an_unclear_name_is_refused(self):
        for name, why in (("total", "could be"), ("dws.sales.totl", "mean 'dws.sales.total'")):
            result = self.hqlc("lineage", "--upstream", name)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(why, result.stderr)

    def test_a_statement_in_error_is_named_and_the_rest_is_traced(self):
        (self.folder / "bad.hql").write_text("\nSELEC 1; INSERT INTO x SELECT id FROM dws.ids")
        result = self.hqlc("lineage")
        self.assertIn("bad.hql:2", result.stderr)
        self.assertIn("id <- dws.ids.id", result.stdout)

    def test_a_view_in_a_warehouse_is_traced(self):
        ddl = "CREATE TABLE t (a INT); CREATE VIEW v AS SELECT a + 1 AS b FROM t"
        self.hqlc("--warehouse", "kept", "-e", ddl)
        (self.folder / "job.hql").write_text("CREATE TABLE u AS SELECT * FROM v")
        self.assertEqual(
            self.column_edges("--warehouse", "kept", "job.hql"),
            {("default.t.a", "default.v.b"), ("default.v.b", "default.u.b")},
        )

    def test_names_stay_text_in_json_and_mermaid(self):
        self.assertEqual(json.loads(self.draw_odd_path("json"))["tables"][0]["name"], ODD_PATH)
        lines = self.draw_odd_path("mermaid").splitlines()
        self.assertEqual([line for line in lines if "-->" in line], ["  t1c0 --> t0c0"])
        self.assertRegex(lines[1], r'^  subgraph t0\["[^"<>&]+"\]$')

    @unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
    def test_names_stay_text_in_graphviz(self):
        svg = subprocess.check_output(["dot", "-Tsvg"], input=self.draw_odd_path("dot"), text=True)
        texts = [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]
        self.assertCountEqual(texts, [ODD_PATH, "a", "default.t", "a"])
