"""Checks the format, lint and types of the sources. `./dev check` and `./dev format` call it."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "hqlc" / "clang-tidy"
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def project_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


@cache
def includes_of(source: Path) -> list[Path]:
    names = INCLUDE.findall(source.read_text())
    folders = (ROOT, ROOT / "tests", source.parent)
    return [folder / name for name in names for folder in folders if (folder / name).is_file()]


def closure_of(source: Path) -> set[Path]:
    """The file and all that it includes from the project."""
    found, pending = {source}, [source]
    while pending:
        fresh = set(includes_of(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found


def stamp_of(source: Path) -> Path:
    """A pass is remembered by content, so that every checkout shares it."""
    inputs = sorted(closure_of(source) | {ROOT / ".clang-tidy"})
    contents = b"".join(path.read_bytes().replace(bytes(ROOT), b"") for path in inputs)
    return CACHE / hashlib.sha256(contents).hexdigest()


def passes_tidy(batch: list[Path], build: Path) -> bool:
    """Most of the time goes on standard headers, so files are checked together unless they clash."""
    others = [f"--extra-arg=-include{source}" for source in batch[1:]]
    # The fuzzers and the embedding example are not part of this build.
    roots = [f"--extra-arg=-iquote{folder}" for folder in (ROOT, ROOT / "tests")]
    command = ["clang-tidy", "--quiet", "-p", str(build), *roots, *others, str(batch[0])]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        CACHE.mkdir(parents=True, exist_ok=True)
        for source in batch:
            stamp_of(source).touch()
        return True
    if len(batch) > 1 and "clang-diagnostic-error" in result.stdout:
        return all([passes_tidy(batch[::2], build), passes_tidy(batch[1::2], build)])
    print(result.stdout or result.stderr, flush=True)
    return False


def tidy(sources: list[Path], build: Path) -> bool:
    commands = json.loads((build / "compile_commands.json").read_text())
    units = {source for source in sources if source.suffix == ".cpp"}
    for unity in {Path(entry["file"]) for entry in commands if "/Unity/" in entry["file"]}:
        if members := units.intersection(includes_of(unity)):
            units = units - members | {unity}
    folders: dict[Path, list[Path]] = {}
    for unit in sorted(units):
        if not stamp_of(unit).exists():
            folders.setdefault(unit.parent, []).append(unit)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda batch: passes_tidy(batch, build), folders.values())))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true", help="only format, in place")
    parser.add_argument("--build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("files", nargs="*", type=Path, help="default: all of the project")
    options = parser.parse_args()
    files = [path.resolve() for path in options.files] or project_files()
    cpp = [path for path in files if path.suffix in (".cpp", ".h")]
    python = [path for path in files if path.suffix == ".py"]
    typed = [path for path in python if not path.is_relative_to(ROOT / "tests")]

    if options.fix:
        results = [
            not cpp or succeeds("clang-format", "-i", *cpp),
            not python or succeeds("ruff", "format", "--quiet", *python),
        ]
    else:
        results = [
            not cpp or succeeds("clang-format", "--dry-run", "--Werror", *cpp),
            not python or succeeds("ruff", "format", "--quiet", "--check", *python),
            not python or succeeds("ruff", "check", "--quiet", *python),
            not typed or succeeds("mypy", "--strict", "--no-error-summary", *typed),
            tidy(cpp, options.build),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
