"""Statements at and past the limits of docs/reliability.md."""

import os
import subprocess
import tempfile
import unittest

HQLC = os.environ["HQLC"]
TWO_FILES = """
CREATE TABLE t (a INT);
INSERT INTO t VALUES (1);
INSERT INTO t VALUES (2);
"""


def run(script):
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(
            [HQLC, "-S", "--threads", "8", "-f", "-"],
            input=script,
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )


def chain(expression, length):
    steps = [f"c{i + 1} AS (SELECT {expression} AS x FROM c{i})" for i in range(length)]
    return f"WITH c0 AS (SELECT 1 AS x), {', '.join(steps)} SELECT * FROM c{length}"


class LimitsTest(unittest.TestCase):
    def assert_refused(self, script, message):
        result = run(script)
        self.assertGreater(result.returncode, 0)
        self.assertIn(message, result.stderr)

    def test_types_cannot_grow_without_bound(self):
        self.assert_refused(chain("struct(x, x)", 60), "more than 100000 parts")
        wrapped = "array(" * 400 + "x" + ")" * 400
        self.assert_refused(chain(wrapped, 3), "more than 1000 levels")

    def test_macros_cannot_expand_without_bound(self):
        script = "CREATE TEMPORARY MACRO m0(x INT) x;"
        for i in range(40):
            script += f"CREATE TEMPORARY MACRO m{i + 1}(x INT) m{i}(m{i}(x));"
        self.assert_refused(script + "SELECT m40(1)", "expand to more than 8 MB")

    def test_any_worker_can_compile_a_deep_expression(self):
        script = TWO_FILES + "INSERT INTO t VALUES (0);" * 6
        script += "SET hqlc.morsel.small=true;"
        script += f"CREATE TEMPORARY MACRO m(x INT) x{' + 1' * 5000};"
        script += f"SELECT sum({'m(' * 8}a{')' * 8}) FROM t;"
        result = run(script)
        self.assertEqual(result.stdout, f"{3 + 8 * 40000}\n", result.stderr)
