"""What the lint tests share. The environment variable HQLC names the program."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
HQLC = Path(os.environ["HQLC"]).resolve()


class ProjectTest(unittest.TestCase):
    """Each test has an empty folder to work in."""

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    def hqlc(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [HQLC, *arguments],
            cwd=self.root,
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )

    def findings(self, *arguments: str, stdin: str = "") -> list[dict[str, Any]]:
        done = self.hqlc("lint", "--format", "json", *arguments, stdin=stdin)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        found: list[dict[str, Any]] = json.loads(done.stdout)
        return found

    def places(self, *arguments: str) -> list[str]:
        return [f"{f['file']}:{f['line']} {f['rule']}" for f in self.findings(*arguments)]

    def examples(self) -> dict[str, tuple[str, str]]:
        """Writes the examples' tables to schema.hql, and gives each rule's bad and good script."""
        head, *entries = self.hqlc("lint", "--explain", "all").stdout.split("\n### ")
        block = re.compile(r"```sql\n(.*?)```", re.DOTALL)
        self.write({"schema.hql": block.findall(head)[0]})
        return {e.split("\n")[0]: (block.findall(e)[0], block.findall(e)[1]) for e in entries}
