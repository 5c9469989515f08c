"""Output formats, baselines and fixes."""

import json
import subprocess
from xml.etree import ElementTree

from linting import ProjectTest

NAME = 'a <b>,"c": 100%.hql'
COLUMN = '<x>&"{0}%\x01'


class Formats(ProjectTest):
    def report(self, name: str) -> str:
        self.write({NAME: f"SELECT 'é', `{COLUMN}\n::error::y`;", "clean.hql": "SELECT 1;"})
        done = self.hqlc("lint", "--format", name)
        self.assertEqual(done.returncode, 1, done.stderr)
        return done.stdout

    def test_json(self) -> None:
        (finding,) = json.loads(self.report("json"))
        self.assertEqual((finding["file"], finding["line"], finding["column"]), (NAME, 1, 13))
        self.assertIn(COLUMN, finding["message"])

    def test_sarif(self) -> None:
        (run,) = json.loads(self.report("sarif"))["runs"]
        (result,) = run["results"]
        self.assertIn(result["ruleId"], [rule["id"] for rule in run["tool"]["driver"]["rules"]])
        self.assertIn("{{0}}", result["message"]["text"])
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "a%20%3Cb%3E%2C%22c%22%3A%20100%25.hql")

    def test_github(self) -> None:
        (line,) = self.report("github").splitlines()
        self.assertTrue(line.startswith('::error file=a <b>%2C"c"%3A 100%25.hql,line=1,'), line)

    def test_gitlab(self) -> None:
        (issue,) = json.loads(self.report("gitlab"))
        self.assertEqual(issue["location"], {"path": NAME, "lines": {"begin": 1}})

    def test_junit(self) -> None:
        cases = ElementTree.fromstring(self.report("junit")).iter("testcase")
        self.assertEqual(
            [(c.get("classname"), len(c)) for c in cases], [(NAME, 1), ("clean.hql", 0)]
        )


class Baseline(ProjectTest):
    def test_survives_moved_lines_but_not_new_findings(self) -> None:
        self.write({"a.hql": "SELECT 1 = NULL;\n", "b.hql": "SELECT 2 = NULL;\n"})
        for paths in ([], ["a.hql"]):
            self.assertEqual(
                self.hqlc("lint", "--baseline", "known", "--write-baseline", *paths).returncode, 0
            )
        self.write({"a.hql": "SELECT 0;\r\n\r\n  SELECT  1 = NULL;\r\nSELECT 1 = NULL;\r\n"})
        self.assertEqual(self.places("--baseline", "known"), ["a.hql:4 null-comparison"])
        self.assertEqual(self.hqlc("lint", "--baseline", "a.hql", "--write-baseline").returncode, 2)


TABLES = """CREATE TABLE t (id BIGINT, name STRING) PARTITIONED BY (p INT);
INSERT INTO t PARTITION (p = 1) VALUES (4294967297, 'a'), (2, NULL), (NULL, 'c');
CREATE TABLE small (id INT);
"""
# For a script that works, nothing more; for one that does not, the script that was meant.
SAFE_FIXES = {
    "select-star-partition-columns": [
        "CREATE TABLE c AS SELECT s.* FROM t s JOIN t u ON s.id = u.id; SELECT * FROM c ORDER BY id;"
    ],
    "insert-narrowing": [
        "INSERT INTO small SELECT id FROM t; INSERT INTO small VALUES (1.5); SELECT * FROM small ORDER BY id;"
    ],
    "upgrade-reserved-word": ["SELECT id AS time FROM t ORDER BY time;"],
    "upgrade-null-ordering": [
        "SELECT name, rank() OVER (ORDER BY id DESC) FROM t ORDER BY name LIMIT 2;"
    ],
    "fullwidth-punctuation": ["SELECT max（id），‘a，b’ FROM t;", "SELECT max(id), 'a，b' FROM t;"],
    "misplaced-cte": [
        "INSERT INTO small WITH c AS (SELECT 7 AS x) SELECT x FROM c; SELECT * FROM small;",
        "SELECT 7;",
    ],
    "dynamic-partition-strict": [
        "INSERT INTO t PARTITION (p) SELECT 1, 'd', 2; SELECT name FROM t WHERE p = 2;",
        "SELECT 'd';",
    ],
}


class Fixes(ProjectTest):
    def rows(self, script: str, warehouse: str) -> str:
        done = self.hqlc("-S", "--warehouse", warehouse, "-e", script)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_safe_fixes_keep_the_rows(self) -> None:
        entries = self.hqlc("lint", "--explain", "all").stdout.split("\n### ")
        self.assertEqual({e.split("\n")[0] for e in entries if "Safe fix" in e}, set(SAFE_FIXES))
        for rule, scripts in SAFE_FIXES.items():
            with self.subTest(rule):
                fixed = self.hqlc("lint", "--fix", "--select", rule, "-", stdin=TABLES + scripts[0])
                self.assertEqual(fixed.returncode, 0, fixed.stderr)
                self.assertNotEqual(fixed.stdout, TABLES + scripts[0])
                self.assertEqual(
                    self.rows(fixed.stdout, rule), self.rows(TABLES + scripts[-1], rule + "-before")
                )

    def test_only_the_span_changes_and_only_once(self) -> None:
        before = "\ufeff-- é\r\nSELECT a，b FROM t WHERE a = NULL;\r\n" + "\r\n" * 9 + "SELECT（1）"
        after = before.replace("，", ",").replace("（1）", "(1)")
        self.write({"real/a.hql": before})
        (self.root / "real/a.hql").chmod(0o750)
        (self.root / "link.hql").symlink_to("real/a.hql")
        for _ in range(2):
            self.assertEqual(self.hqlc("lint", "--fix", "link.hql").returncode, 1)
            self.assertEqual(self.read("real/a.hql"), after)
        self.assertEqual((self.root / "real/a.hql").stat().st_mode & 0o777, 0o750)
        self.assertEqual(self.hqlc("lint", "--fix", "--unsafe-fixes", "real").returncode, 0)
        self.assertEqual(self.read("link.hql"), after.replace("= NULL", "IS NULL"))

    def test_diff_applies(self) -> None:
        before = "SELECT 1，2;\n" + "SELECT 0;\n" * 9 + "SELECT 3，4;\nSELECT 5，6"
        self.write({"a.hql": before})
        diff = self.hqlc("lint", "--diff")
        self.assertEqual((diff.returncode, self.read("a.hql")), (1, before))
        subprocess.run(
            ["git", "apply", "-p0"], cwd=self.root, input=diff.stdout, text=True, check=True
        )
        self.assertEqual(self.read("a.hql"), before.replace("，", ","))

    def test_no_fix_goes_through_a_variable_or_the_shell(self) -> None:
        files = {"a.hql": "SET hivevar:c=1，2;\nSELECT ${c};", "b.sh": 'hive -e "SELECT 1 AS time"'}
        self.write(files)
        self.hqlc("lint", "--fix", "--unsafe-fixes", "--select", "all")
        self.assertEqual({name: self.read(name) for name in files}, files)
