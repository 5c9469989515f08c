"""Times hqlc beside DuckDB on one small query for each function family, operator and format.

Each run is a whole process on the same files. Answers are compared, and the table lists the
worst ratio of DuckDB's time to hqlc's first. The exit status is 1 if any case has no agreed answer.
"""

import argparse
import fnmatch
import math
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from wide_cases import CASES, MACROS, SMALL_FILES_HIVE, TABLES, Case, Script

ROWS_PER_SMALL_FILE = 100


@dataclass(frozen=True)
class Engine:
    """`command` takes the SQL as one more argument, once its placeholders are filled in."""

    command: list[str]
    placeholders: dict[str, str]

    def run(self, sql: str) -> bytes:
        for name, value in self.placeholders.items():
            sql = sql.replace(f"{{{name}}}", value)
        # A file rather than a pipe, so that a slow reader is no part of the time.
        with tempfile.TemporaryFile() as output:
            done = subprocess.run([*self.command, sql], stdout=output, stderr=subprocess.PIPE)
            if done.returncode != 0:
                raise RuntimeError(f"{self.command[0]}: {done.stderr.decode(errors='replace')}")
            output.seek(0)
            return output.read()


@dataclass(frozen=True)
class Timing:
    seconds: dict[str, float]
    answer: bytes


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(engine: Engine, script: Script, repeats: int) -> Timing:
    """The least wall and CPU time of `repeats` runs."""
    wall = cpu = math.inf
    answer = b""
    for _ in range(repeats):
        if script.prepare:
            engine.run(script.prepare)
        wall_before, cpu_before = time.perf_counter(), children_cpu()
        answer = engine.run(script.timed)
        wall = min(wall, time.perf_counter() - wall_before)
        cpu = min(cpu, children_cpu() - cpu_before)
    if script.check:
        answer += engine.run(script.check)
    return Timing({"wall": wall, "cpu": cpu}, answer)


def same_field(ours: bytes, theirs: bytes) -> bool:
    try:
        return ours == theirs or math.isclose(float(ours), float(theirs), rel_tol=1e-7)
    except ValueError:
        return False


def same_answer(ours: bytes, theirs: bytes) -> bool:
    """Numbers may differ in their last digits, as sums of doubles depend on the order of rows."""
    if ours == theirs:
        return True
    left, right = ours.split(), theirs.split()
    return len(left) == len(right) and all(map(same_field, left, right))


def write_small_files(data: Path, count: int) -> None:
    (data / "small_files").mkdir()
    for index in range(count):
        lines = "".join(f"{index},{row}\n" for row in range(10))
        partition = data / "partitions" / f"p={index}"
        partition.mkdir(parents=True)
        (partition / "0.csv").write_text(lines)
        (data / "small_files" / f"{index}.csv").write_text(lines)


def make_data(data: Path, rows: int, hqlc: Engine, duckdb: Engine) -> None:
    """Writes the tables' files, and declares them to both engines."""
    views, declarations = [MACROS], [SMALL_FILES_HIVE]
    for table in TABLES:
        (data / table.name).mkdir(parents=True)
        folder = f"{{data}}/{table.name}"
        views.append(f"COPY ({table.rows}) TO '{folder}/{table.file}' ({table.written});")
        views.append(
            f"CREATE VIEW {table.name} AS FROM {table.reader.replace('{folder}', folder)};"
        )
        declarations.append(
            f"CREATE EXTERNAL TABLE {table.name} ({table.columns}) {table.stored} "
            f"LOCATION '{folder}';"
        )
    write_small_files(data, rows // ROWS_PER_SMALL_FILE)
    duckdb.run("\n".join(views))
    hqlc.run("\n".join(declarations))


def engines(options: argparse.Namespace, work: Path) -> tuple[Engine, Engine]:
    placeholders = {
        "data": str(work / "data"),
        "out": str(work),
        "rows": str(options.rows),
        "seed": str(options.seed),
    }
    hqlc = [options.hqlc, "--warehouse", str(work / "warehouse"), "-S", "-e"]
    as_hive_prints = ["-list", "-noheader", "-separator", "\t", "-nullvalue", "NULL"]
    duckdb = [options.duckdb, str(work / "views.duckdb"), *as_hive_prints, "-c"]
    return Engine(hqlc, placeholders), Engine(duckdb, placeholders)


def compare(
    case: Case, hqlc: Engine, duckdb: Engine, options: argparse.Namespace
) -> tuple[float, float]:
    """The seconds that hqlc and DuckDB take to give the same answer."""
    ours = measure(hqlc, case.hive, options.repeats)
    theirs = measure(duckdb, case.duckdb, options.repeats)
    if not same_answer(ours.answer, theirs.answer):
        raise RuntimeError(f"hqlc gave {ours.answer[:200]!r}, DuckDB {theirs.answer[:200]!r}")
    return ours.seconds[options.clock], theirs.seconds[options.clock]


def print_table(times: dict[str, tuple[float, float]]) -> None:
    speedups = {name: theirs / ours for name, (ours, theirs) in times.items()}
    print(f"{'case':28}{'hqlc ms':>10}{'DuckDB ms':>11}{'speed-up':>10}")
    for name in sorted(speedups, key=speedups.__getitem__):
        ours, theirs = times[name]
        print(f"{name:28}{ours * 1000:10.0f}{theirs * 1000:11.0f}{speedups[name]:9.2f}x")
    mean = math.exp(sum(map(math.log, speedups.values())) / len(speedups))
    print(f"{'geometric mean':49}{mean:9.2f}x")


def run_cases(cases: list[Case], options: argparse.Namespace, work: Path) -> int:
    hqlc, duckdb = engines(options, work)
    ready = work / "ready"
    if not ready.exists():
        shutil.rmtree(work, ignore_errors=True)
        make_data(work / "data", options.rows, hqlc, duckdb)
        ready.touch()
    times = {}
    for case in cases:
        try:
            times[case.name] = compare(case, hqlc, duckdb, options)
        except RuntimeError as error:
            print(f"{case.name}: {error}", file=sys.stderr)
    if times:
        print_table(times)
    return 0 if len(times) == len(cases) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="cases to run, as 'join/*'")
    parser.add_argument("--hqlc", required=True, help="the hqlc program")
    parser.add_argument("--duckdb", required=True, help="DuckDB's command-line program")
    parser.add_argument("--rows", type=int, default=1_000_000, help="rows of the largest tables")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=1, help="runs of a case; the best counts")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse the data")
    options = parser.parse_args()
    cases = [c for c in CASES if any(fnmatch.fnmatch(c.name, p) for p in options.patterns)]
    if not cases:
        parser.error("no case matches")
    with tempfile.TemporaryDirectory() as scratch:
        parent = (options.keep or Path(scratch)).resolve()
        return run_cases(cases, options, parent / f"wide-{options.rows}-{options.seed}")


if __name__ == "__main__":
    sys.exit(main())
