"""--format: each format is read back by its own kind of reader."""

import csv
import io
import json
import os
import subprocess
import tempfile
import unittest

HQLC = os.environ["HQLC"]
FORMATS = ["hive", "table", "vertical", "csv", "jsonl", "markdown"]
CITIES = "SELECT inline(array(struct(1, '上海'), struct(int(NULL), 'Zürich'))) AS (id, city)"


def numbered(rows, value="n"):
    return (
        f"SELECT {value} AS v FROM (SELECT posexplode(split(space({rows - 1}), ' ')) AS (n, s)) t"
    )


class FormatTest(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def start(self, name, sql):
        command = [HQLC, "-S", "--format", name, "-e", sql]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return self.enterContext(subprocess.Popen(command, cwd=self.folder, **pipes))

    def output(self, name, sql):
        output, errors = self.start(name, sql).communicate()
        self.assertEqual(errors, b"")
        return output.decode()

    def test_table_lines_up_with_wide_characters(self):
        expected = [
            "+-------+---------+",
            "|  id   |  city   |",
            "+-------+---------+",
            "| 1     | 上海    |",
            "| NULL  | Zürich  |",
            "+-------+---------+",
        ]
        self.assertEqual(self.output("table", CITIES).splitlines(), expected)

    def test_a_result_with_no_rows_keeps_its_header(self):
        sql = "SELECT 1 AS a LIMIT 0"
        self.assertEqual(self.output("table", sql), "+----+\n| a  |\n+----+\n+----+\n")
        self.assertEqual(self.output("csv", sql), "a\n")

    def test_vertical(self):
        expected = "id    1\ncity  上海\n\nid    NULL\ncity  Zürich\n\n"
        self.assertEqual(self.output("vertical", CITIES), expected)

    def test_control_characters_never_reach_a_terminal(self):
        sql = r"SELECT concat('a\nb\tc\033[2J', decode(unhex('E280AE'), 'UTF-8')) AS v, unhex('FF')"
        for name in ["table", "vertical"]:
            output = self.output(name, sql)
            self.assertIn(r"a\nb\tc\u001b[2J\u202e", output)
            self.assertIn("\ufffd", output)

    def test_markdown_leaves_no_markup(self):
        lines = self.output("markdown", r"SELECT 'a|b\n<i>_x_ \\' AS shop_id").splitlines()
        expected = [
            r"| shop_id               |",
            r"|-----------------------|",
            r"| a\|b<br>\<i\>\_x\_ \\ |",
            "",
        ]
        self.assertEqual(lines, expected)

    def test_csv_reads_back(self):
        output = self.output("csv", r"""SELECT 'a,"b"\r\nc' AS s, array(1, 2) AS a""")
        rows = list(csv.reader(io.StringIO(output, newline="")))
        self.assertEqual(rows, [["s", "a"], ['a,"b"\r\nc', "[1,2]"]])
        self.assertEqual(self.output("csv", "SELECT NULL AS a, '' AS b"), 'a,b\n,""\n')

    def test_csv_disarms_formulas_but_not_numbers(self):
        output = self.output("csv", "SELECT '=1+1', '@x', '-1+2', '+A1', '-1.5', -2")
        self.assertEqual(output.splitlines()[1], "'=1+1,'@x,'-1+2,'+A1,-1.5,-2")

    def test_json_lines_are_strict_json(self):
        sql = r"""SELECT map(1, array(named_struct('x', 'q"\001'))) AS m, double('NaN') AS d,
                  unhex('FF00') AS b, DATE '2024-05-01' AS t, 1.25 AS n, true AS n, NULL AS z"""
        expected = {"m": {"1": [{"x": 'q"\x01'}]}, "d": "NaN", "b": "/wA=", "t": "2024-05-01"}
        expected |= {"n": 1.25, "n_6": True, "z": None}
        self.assertEqual(json.loads(self.output("jsonl", sql)), expected)

    def test_a_long_table_repeats_its_header_where_it_widens(self):
        lines = self.output("table", numbered(30_000)).splitlines()
        values = [line.strip("| ") for line in lines if line.startswith("|")]
        numbers = [str(n) for n in range(30_000)]
        self.assertEqual(values, ["v", *numbers[:10_000], "v", *numbers[10_000:]])

    def test_a_closed_pipe_ends_every_format_quietly(self):
        for name in FORMATS:
            process = self.start(name, numbered(300_000))
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 1), name)

    def test_a_script_may_change_the_format(self):
        sql = "SELECT 1 AS a; SET hqlc.output.format=jsonl; SELECT 2 AS a"
        self.assertEqual(self.output("hive", sql), '1\n{"a":2}\n')
        _, errors = self.start("hive", "SET hqlc.output.format=xml; SELECT 1").communicate()
        self.assertIn(b"must be one of hive, table", errors)
