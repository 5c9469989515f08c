"""The pages' `console` examples print what they show, and their links lead somewhere."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HQLC = Path(os.environ["HQLC"]).resolve()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def run_in_copy_of_examples(command):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder) / "examples")
        path = f"{HQLC.parent}:{os.environ['PATH']}"
        return subprocess.run(
            ["bash", "-c", command],
            cwd=folder,
            env={**os.environ, "PATH": path, "HOME": folder},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )


class Docs(unittest.TestCase):
    def test_console_examples(self):
        examples = [
            (page.name, command, shown)
            for page in PAGES
            for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S)
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
        ]
        self.assertTrue(examples)
        for page, command, shown in examples:
            with self.subTest(page=page, command=command):
                self.assertEqual(run_in_copy_of_examples(command).stdout.strip(), shown.strip())

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                with self.subTest(page=page.name, target=target):
                    self.assertTrue((page.parent / target).exists())

    def test_tour_runs_twice(self):
        result = run_in_copy_of_examples("hqlc -f examples/tour.hql && hqlc -f examples/tour.hql")
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertEqual(result.stdout.count("warning[ctas-drops-partitioning]"), 2)
        self.assertEqual(result.stdout.count("Hangzhou\t西湖店\t76.50\t1\n"), 2)
