"""cases/RULE.hql must get a finding of that rule on just the lines that end in `-- finding`.

The cases are model-labelled, and may use the tables of the rules' examples.
"""

from linting import HERE, ProjectTest


class Rules(ProjectTest):
    def test_cases(self) -> None:
        rules = set(self.examples()) - {"unused-noqa"}
        for rule in sorted(rules):
            with self.subTest(rule):
                path = HERE / "cases" / f"{rule}.hql"
                lines = list(enumerate(path.read_text().splitlines(), 1))
                found = {
                    f["line"]
                    for f in self.findings("--schema", "schema.hql", "--select", rule, str(path))
                }
                wrong = [text for n, text in lines if (n in found) != text.endswith("-- finding")]
                self.assertFalse(wrong, "\n" + "\n".join(wrong))

    def test_examples(self) -> None:
        for rule, (bad, good) in self.examples().items():
            with self.subTest(rule):
                options = ["--schema", "schema.hql", "--extend-select", rule, "-"]
                self.assertIn(rule, [f["rule"] for f in self.findings(*options, stdin=bad)])
                faults = [
                    f
                    for f in self.findings(*options, stdin=good)
                    if f["rule"] == rule or f["severity"] == "error"
                ]
                self.assertEqual(faults, [])

    def test_each_fix_removes_its_finding_and_breaks_nothing(self) -> None:
        for rule, (bad, _) in self.examples().items():
            options = ["--schema", "schema.hql", "--select", rule, "-"]
            if not all("fix" in f for f in self.findings(*options, stdin=bad)):
                continue
            with self.subTest(rule):
                fixed = self.hqlc("lint", "--fix", "--unsafe-fixes", *options, stdin=bad)
                self.assertEqual(fixed.returncode, 0, fixed.stderr)
                self.assertEqual(self.findings("--select", "syntax", "-", stdin=fixed.stdout), [])

    def test_the_reference_is_current(self) -> None:
        page = (HERE.parent.parent / "docs" / "rules.md").read_text()
        self.assertTrue(
            page == self.hqlc("lint", "--explain", "all").stdout,
            "run: hqlc lint --explain all > docs/rules.md",
        )
