"""Many files, real kinds of file, and hqlc.yaml."""

from linting import ProjectTest

BAD = "SELECT 1 = NULL;\n"


class Catalog(ProjectTest):
    def test_ddl_in_any_order(self) -> None:
        self.write(
            {
                "a.hql": "SELECT x, added FROM d.v;\nSELECT y FROM d.v;\nSELECT x FROM d.nothing;",
                "b.sql": "USE d; CREATE VIEW v AS SELECT * FROM copy;",
                "c.q": "CREATE TABLE d.copy AS SELECT * FROM d.base;",
                "d.ddl": "ALTER TABLE d.base ADD COLUMNS (added INT);",
                "e.hql": "CREATE DATABASE d; CREATE TABLE d.base (x INT);",
            }
        )
        self.assertEqual(self.places(), ["a.hql:2 unresolved-column", "a.hql:3 unknown-table"])

    def test_two_definitions_make_a_table_opaque_to_others(self) -> None:
        self.write(
            {
                "a.hql": "CREATE TABLE t (x INT); SELECT x FROM t; DROP TABLE t; CREATE TABLE t (x INT);",
                "b.hql": "CREATE TABLE t (y INT);\nSELECT x FROM t;",
                "c.hql": "SELECT x, y, z FROM t;",
            }
        )
        self.assertEqual(self.places(), ["b.hql:2 unresolved-column"])

    def test_one_error_neither_hides_nor_causes_another(self) -> None:
        self.write(
            {
                "a.hql": "CREATE DATABASE d;\nCREATE TABLE d.t (x VARCHAR);\nSELECT x FROM d.t;\n"
                + BAD,
                "b.hql": "SELECT shout(x) FROM d.t;",
                "init.hql": "CREATE TEMPORARY FUNCTION shout AS 'a.Shout';",
            }
        )
        self.assertEqual(self.places(), ["a.hql:2 syntax", "a.hql:4 null-comparison"])

    def test_ctes_that_each_read_the_last_twice(self) -> None:
        for body in (
            "SELECT * FROM {0} UNION ALL SELECT * FROM {0}",
            "SELECT x.* FROM {0} x, {0} y",
        ):
            ctes = "".join(f", c{n + 1} AS ({body.format(f'c{n}')})" for n in range(60))
            self.write(
                {"a.hql": f"CREATE TABLE t AS WITH c0 AS (SELECT 1 AS a){ctes} SELECT * FROM c60;"}
            )
            self.assertEqual(self.places("--ignore", "cte-recomputed"), [])

    def test_warehouse(self) -> None:
        self.write({"a.hql": "SELECT y FROM t;\nDROP TABLE t;", "b.hql": "CREATE TABLE u (x INT);"})
        self.hqlc("--warehouse", "w", "-e", "CREATE TABLE t (x INT); CREATE TABLE u (x INT)")
        self.assertEqual(self.places("--warehouse", "w"), ["a.hql:1 unresolved-column"])
        self.assertEqual(self.hqlc("lint", "--warehouse", "nowhere").returncode, 2)


class Files(ProjectTest):
    def test_gitignore_and_exclude(self) -> None:
        names = ["a.hql", "gen/b.hql", "x/c.tmp.sql", "x/keep.tmp.sql", "x/y/old/d.hql", "e.txt"]
        self.write(dict.fromkeys(names, BAD))
        self.write(
            {
                ".gitignore": "/gen/\r\n*.tmp.sql\n",
                "x/.gitignore": "!keep.*",
                "hqlc.yaml": "lint: {exclude: ['x/**/old']}",
            }
        )
        self.assertEqual([f["file"] for f in self.findings()], ["a.hql", "x/keep.tmp.sql"])
        self.assertEqual(
            [f["file"] for f in self.findings("gen/b.hql", "x/y/old/d.hql")], ["gen/b.hql"]
        )

    def test_line_ends(self) -> None:
        for end in ("\r\n", "\r"):
            self.write({"a.hql": end.join(["\ufeff-- note", "SET a=1", "SELECT 1;", "SELEC 2"])})
            self.assertEqual(self.places(), ["a.hql:2 set-swallows-statement", "a.hql:4 syntax"])

    def test_templates(self) -> None:
        self.write(
            {
                "a.sql": "{{ config(materialized='table') }}\nSELECT a_{{ n }}, $b FROM {{ ref('t') }}\nWHERE day = '{{ ds }}' {# why #} AND c = NULL;\n"
                "SELECT 1 {% if x %}, 2{% endif %};\n${more};"
            }
        )
        self.assertEqual(self.places(), ["a.sql:3 null-comparison"])

    def test_shell_scripts(self) -> None:
        lines = [
            "#!/bin/bash",
            "APP=shop  # It's the database.",
            'sql="CREATE TABLE ${APP}.t (\\`x\\` INT);',
            "  SELECT y FROM shop.t WHERE x = '$1' AND x > $(date +%s);\" # finding",
            'hive -S -e "$sql" > /dev/null 2>&1',
            'n=$(beeline -u jdbc:hive2://h:1/shop -n hive -e "SELECT z = NULL FROM t") # finding',
            "$HIVE <<-'END'",
            "  SELECT `x` FROM shop.t WHERE x = NULL; -- finding",
            "END",
            "cat <<END | /opt/bin/hive",
            "SELECT split('a', '\\\\d'); -- finding",
            "END",
            "hive -e 'SELECT x FROM shop.t WHERE x = '\"$n\"",
            'echo "SELEC" | hive # finding',
            'mysql -e "SELECT TOP 1"; echo hive -e "not run"; ssh hive@host <<END',
            "ls",
            "END",
        ]
        self.write({"job": "\n".join(lines), "notes": "The hive is busy.", "run.py": "hive -e 'x'"})
        expected = [n for n, line in enumerate(lines, 1) if line.endswith(" finding")]
        self.assertEqual([f["line"] for f in self.findings()], expected)


class Configuration(ProjectTest):
    def test_keys(self) -> None:
        self.write(
            {
                "hqlc.yaml": "schema: ddl\nvariables: {day: '1'}\nfunctions: {shout: }\n"
                "lint:\n  paths: [jobs]\n  ignore: [cost]\n  extend-select: [upgrades]\n"
                "  severity: {results: note}\n  fail-on: error\n  all-variables-declared: true\n",
                "ddl/t.hql": "CREATE TABLE t (x INT) PARTITIONED BY (p INT);" + BAD,
                "jobs/a.hql": "SELECT shout(x) AS time FROM t WHERE x = NULL AND '${day}' = '${other}';",
            }
        )
        self.assertEqual(
            [(f["rule"], f["severity"]) for f in self.findings()],
            [
                ("upgrade-reserved-word", "warning"),
                ("null-comparison", "note"),
                ("undefined-variable", "warning"),
            ],
        )
        self.assertEqual(self.hqlc("lint").returncode, 0)
        self.assertEqual(self.hqlc("lint", "--fail-on", "warning").returncode, 1)

    def test_misspellings_are_named(self) -> None:
        for text, meant in [
            ("lint: {ignor: []}", "ignore"),
            ("lint: {select: [sintax]}", "syntax"),
        ]:
            self.write({"hqlc.yaml": text})
            done = self.hqlc("lint")
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, f"hqlc.yaml:1:.*did you mean '{meant}'")

    def test_noqa(self) -> None:
        self.write(
            {
                "a.hql": "SELECT 1 = NULL; -- noqa\n-- noqa: null-comparison\nSELECT 1,\n2 = NULL;\n"
                "SELECT '-- noqa', 1 = NULL;\nSELECT 1; -- noqa: LT05, epoch-unit\nSELECT 1; -- noqa: no-such\n"
            }
        )
        self.assertEqual(
            self.places(), ["a.hql:5 null-comparison", "a.hql:6 unused-noqa", "a.hql:7 unused-noqa"]
        )

    def test_a_run_warns_unless_silent(self) -> None:
        done = self.hqlc("-e", BAD)
        self.assertEqual((done.returncode, done.stdout), (0, "NULL\n"))
        self.assertIn("warning[null-comparison]", done.stderr)
        self.assertEqual(self.hqlc("-S", "-e", BAD).stderr, "")
        self.assertNotIn("warning", self.hqlc("-e", "SELECT 1 = NULL; -- noqa").stderr)
