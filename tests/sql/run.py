#!/usr/bin/env python3
"""Runs each NAME.hql below this folder in a fresh warehouse and compares its output with NAME.out.

NAME.out holds standard output with the FAILED: lines where they came. `<*>` stands for any text
within a line. A script that fails without a FAILED: line in NAME.out fails its test; to go on after
an error, a script sets hive.cli.errors.ignore=true. Scripts run in an empty folder, `${root}`, with
TZ=UTC, and `${here}` is their own folder.
"""

import argparse
import difflib
import fnmatch
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CASES = Path(__file__).resolve().parent
TIMEOUT_SECONDS = 120
# Standard error shares a pipe with standard output, so that FAILED: lines keep their place.
DIAGNOSTIC_LINE = re.compile(r"(error|warning|note)(\[[a-z-]+\])?: | +--> | *\d* \|( |$)| += \w+: ")


def run_script(hqlc: Path, script: Path) -> tuple[int, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        variables = ["-d", f"root={root}", "-d", f"here={script.parent}"]
        process = subprocess.run(
            [hqlc, "-S", "--warehouse", root / "warehouse", *variables, "-f", script],
            cwd=root,
            env={**os.environ, "TZ": "UTC"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    text = process.stdout.decode(errors="replace").replace(str(root), "${root}")
    lines = text.removesuffix("\n").split("\n") if text else []
    return process.returncode, [line for line in lines if not DIAGNOSTIC_LINE.match(line)]


def matches(expected: str, actual: str) -> bool:
    return re.fullmatch(".*".join(map(re.escape, expected.split("<*>"))), actual) is not None


def problem_of(hqlc: Path, script: Path) -> str | None:
    expected = script.with_suffix(".out").read_text().splitlines()
    try:
        status, actual = run_script(hqlc, script)
    except subprocess.TimeoutExpired:
        return f"no end after {TIMEOUT_SECONDS} seconds"
    if len(actual) != len(expected) or not all(map(matches, expected, actual)):
        patterns = [line for line in expected if "<*>" in line]
        shown = [next((p for p in patterns if matches(p, line)), line) for line in actual]
        return "\n".join(difflib.unified_diff(expected, shown, "expected", "actual", lineterm=""))
    may_fail = any(line.startswith("FAILED:") for line in expected)
    if status != 0 and not (may_fail and 0 < status < 128):
        return f"exit status {status}"
    return None


def name_of(script: Path) -> str:
    return str(script.relative_to(CASES).with_suffix(""))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--hqlc", type=Path, required=True, help="the program to test")
    parser.add_argument("patterns", nargs="*", default=["*"], help="names such as 'ddl/*'")
    arguments = parser.parse_args()
    hqlc = arguments.hqlc.resolve()
    scripts = [
        script
        for script in sorted(CASES.rglob("*.hql"))
        if any(fnmatch.fnmatch(name_of(script), pattern) for pattern in arguments.patterns)
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        problems = list(pool.map(lambda script: problem_of(hqlc, script), scripts))
    for script, problem in zip(scripts, problems, strict=True):
        if problem:
            print(f"FAIL {name_of(script)}\n{problem}\n")
    failed = sum(problem is not None for problem in problems)
    print(f"{len(scripts) - failed} passed, {failed} failed")
    return 1 if failed or not scripts else 0


if __name__ == "__main__":
    sys.exit(main())
