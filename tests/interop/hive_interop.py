#!/usr/bin/env python3
"""Checks that Hive reads the files that hqlc writes, and the reverse, for every format and type.

    tests/interop/hive_interop.py --hqlc build/release/bin/hqlc --hive /path/to/hive [CASE...]

Both engines copy one text table into each format and read the other's copies. The expected rows
are Hive's reading of the text table. Hive starts once, and must see the local file system.
"""

import argparse
import base64
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

# Enough for several batches, blocks and compressed members.
ROWS = 4500
MARKER = "--rows-of--"
SERDES = "org.apache.hadoop.hive.serde2"
RANDOM = random.Random(1)


def integer(bits: int) -> str:
    return str(RANDOM.randrange(-(2 ** (bits - 1)), 2 ** (bits - 1)) >> RANDOM.randrange(bits))


def decimal(precision: int, scale: int) -> str:
    digits = str(RANDOM.randrange(10 ** RANDOM.randint(1, precision))).zfill(scale + 1)
    return f"{RANDOM.choice(['', '-'])}{digits[:-scale]}.{digits[-scale:]}"


def word(most: int = 60) -> str:
    return "".join(RANDOM.choices("abcXYZ019,|é中", k=RANDOM.randint(1, most)))


def day() -> str:
    return f"{RANDOM.randint(1901, 2200)}-{RANDOM.randint(1, 12):02}-{RANDOM.randint(1, 28):02}"


def timestamp(digits: int) -> str:
    clock = f"{RANDOM.randrange(24):02}:{RANDOM.randrange(60):02}:{RANDOM.randrange(60):02}"
    return f"{day()} {clock}.{RANDOM.randrange(10**digits):0{digits}}"


def several(separator: str, make: Callable[[int], str]) -> str:
    return separator.join(make(index) for index in range(RANDOM.randint(1, 10)))


def sometimes_null(text: str) -> str:
    return "\\N" if RANDOM.random() < 0.1 else text


COLUMNS: dict[str, tuple[str, Callable[[], str]]] = {
    "flag": ("boolean", lambda: RANDOM.choice(["true", "false"])),
    "tiny": ("tinyint", lambda: integer(8)),
    "small": ("smallint", lambda: integer(16)),
    "medium": ("int", lambda: integer(32)),
    "big": ("bigint", lambda: integer(64)),
    "single": ("float", lambda: str(RANDOM.randrange(-9999, 9999) / 8)),
    "precise": ("double", lambda: decimal(12, 5)),
    "cents": ("decimal(9,2)", lambda: decimal(9, 2)),
    "wide": ("decimal(38,10)", lambda: decimal(38, 10)),
    "name": ("string", lambda: RANDOM.choice(["", word()])),
    "bounded": ("varchar(8)", lambda: word(8)),
    "padded": ("char(5)", lambda: word(5)),
    "bytes": ("binary", lambda: base64.b64encode(word(9).encode()).decode()),
    "birthday": ("date", day),
    "millis": ("timestamp", lambda: timestamp(3)),
    "nanos": ("timestamp", lambda: timestamp(9)),
    "list": (
        "array<int>",
        lambda: several("\2", lambda _: sometimes_null(integer(32))),
    ),
    "dict": ("map<string,string>", lambda: f"{word(5)}\3{sometimes_null(word())}"),
    "pair": (
        "struct<n:decimal(5,1),l:array<string>>",
        lambda: sometimes_null(decimal(5, 1)) + "\2" + several("\3", lambda _: word(9)),
    ),
    "choice": (
        "uniontype<int,string>",
        lambda: RANDOM.choice(["0\2" + integer(32), "1\2" + word()]),
    ),
}


@dataclass(frozen=True)
class Case:
    name: str
    clause: str
    settings: dict[str, str] = field(default_factory=dict)
    # The columns that the format cannot hold in Hive.
    without: frozenset[str] = frozenset()

    def columns(self) -> list[str]:
        return [name for name in COLUMNS if name not in self.without]


def compressed(codec: str, kind: str = "RECORD") -> dict[str, str]:
    prefix = "mapreduce.output.fileoutputformat.compress"
    return {
        "hive.exec.compress.output": "true",
        f"{prefix}.codec": f"org.apache.hadoop.io.compress.{codec}Codec",
        f"{prefix}.type": kind,
    }


def all_cases() -> list[Case]:
    """Hive 2.3 alone has no JSON SerDe, no MultiDelimitSerDe, and no zstd for Hadoop's formats."""
    sequence = "STORED AS SEQUENCEFILE"
    binary_rc = f"ROW FORMAT SERDE '{SERDES}.columnar.LazyBinaryColumnarSerDe' STORED AS RCFILE"
    text_rc = f"ROW FORMAT SERDE '{SERDES}.columnar.ColumnarSerDe' STORED AS RCFILE"
    nested = frozenset({"list", "dict", "pair", "choice"})
    cases = [
        Case("text", "STORED AS TEXTFILE"),
        Case("text_flat", "STORED AS TEXTFILE", without=nested | {"bytes"}),
        Case(
            "text_escaped",
            r"ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\'",
        ),
        Case("text_gbk", "TBLPROPERTIES ('serialization.encoding'='GBK')"),
        Case(
            "csv",
            f"ROW FORMAT SERDE '{SERDES}.OpenCSVSerde'",
            without=frozenset(COLUMNS) - {"name"},
        ),
        Case("sequence", sequence),
        Case("sequence_record", sequence, compressed("Default")),
        Case("sequence_block", sequence, compressed("Snappy", "BLOCK")),
        Case(
            "sequence_binary",
            f"ROW FORMAT SERDE '{SERDES}.lazybinary.LazyBinarySerDe' {sequence}",
        ),
        Case("rc_text", text_rc),
        Case("rc_binary", binary_rc),
        Case("rc_compressed", binary_rc, compressed("Default")),
        Case("orc", "STORED AS ORC"),
        Case("parquet", "STORED AS PARQUET", without=frozenset({"choice"})),
    ]
    for codec in ["Default", "Gzip", "BZip2", "Snappy", "Lz4"]:
        cases.append(Case(f"text_{codec.lower()}", "STORED AS TEXTFILE", compressed(codec)))
    for codec in ["null", "deflate", "snappy", "bzip2"]:
        settings = {"hive.exec.compress.output": "true", "avro.output.codec": codec}
        cases.append(Case(f"avro_{codec}", "STORED AS AVRO", settings, frozenset({"nanos"})))
    return cases


def declare(table: str, case: Case, folder: Path) -> str:
    columns = "".join(f", `{name}` {COLUMNS[name][0]}" for name in case.columns())
    clause, keyword, properties = case.clause.partition("TBLPROPERTIES")
    return (
        f"CREATE TEMPORARY EXTERNAL TABLE {table} (id string{columns}) {clause}"
        f" LOCATION '{folder.as_uri()}' {keyword}{properties};\n"
    )


def write_script(engine: str, cases: list[Case], root: Path) -> str:
    script = declare("source", Case("source", ""), root / "source")
    for case in cases:
        settings = {"hive.exec.compress.output": "false"} | case.settings
        script += "".join(f"SET {key}={value};\n" for key, value in settings.items())
        script += declare(f"out_{case.name}", case, root / engine / case.name)
        values = [
            f"nvl(`{name}`, '')" if case.name == "csv" else f"`{name}`" for name in case.columns()
        ]
        script += (
            f"INSERT OVERWRITE TABLE out_{case.name} SELECT id, {', '.join(values)} FROM source;\n"
        )
    return script + "SET hive.exec.compress.output=false;\n"


def read_script(cases: list[Case], folder: Path) -> str:
    return "".join(
        declare(f"in_{case.name}", case, folder / case.name)
        + f"SELECT '{MARKER}{case.name}';\nSELECT * FROM in_{case.name};\n"
        for case in cases
    )


def run(command: list[str], script: str, path: Path) -> dict[str, list[str]]:
    """The sorted rows after each marker. A failed statement leaves its rows missing."""
    path.write_text("SET hive.cli.errors.ignore=true;\n" + script, encoding="utf-8")
    output = subprocess.run(
        [*command, "-S", "-f", str(path)],
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"TZ": "UTC", "LC_ALL": "C.UTF-8"},
        check=False,
    ).stdout
    sections = [section.splitlines() for section in output.split(MARKER)[1:]]
    return {lines[0]: sorted(lines[1:]) for lines in sections}


def expected_rows(source: list[str], case: Case) -> list[str]:
    kept = [0] + [index + 1 for index, name in enumerate(COLUMNS) if name not in case.without]
    rows = ["\t".join(row.split("\t")[index] for index in kept) for row in source]
    # OpenCSVSerde has no NULL.
    return [row.replace("\tNULL", "\t") for row in rows] if case.name == "csv" else rows


def difference(actual: list[str], expected: list[str]) -> str | None:
    if len(actual) != len(expected):
        return f"{len(actual)} rows, not {len(expected)}"
    for got, wanted in zip(actual, expected, strict=True):
        for cell, right in zip(got.split("\t"), wanted.split("\t"), strict=True):
            if cell != right:
                return f"row {wanted.split()[0]} has {cell!r}, not {right!r}"
    return None


def write_source(folder: Path) -> None:
    folder.mkdir()
    with (folder / "rows.txt").open("w", encoding="utf-8") as file:
        for row in range(ROWS):
            cells = [sometimes_null(make()) for _, make in COLUMNS.values()]
            print(f"{row:05}", *cells, sep="\1", file=file)


def compare(hqlc: str, hive: list[str], cases: list[Case], root: Path) -> int:
    """Prints a line for each case and direction, and gives the number of failures."""
    write_source(root / "source")
    ours = [hqlc, "--warehouse", str(root / "warehouse")]
    run(ours, write_script("hqlc", cases, root), root / "write.hql")
    script = read_script([Case("source", "")], root) + read_script(cases, root / "hqlc")
    by_hive = run(hive, script + write_script("hive", cases, root), root / "hive.hql")
    by_hqlc = run(ours, read_script(cases, root / "hive"), root / "read.hql")
    if len(by_hive.get("source", [])) != ROWS:
        sys.exit("Hive did not read the source table")
    failures = 0
    for case in cases:
        for direction, rows in [("hqlc to Hive", by_hive), ("Hive to hqlc", by_hqlc)]:
            problem = difference(rows.get(case.name, []), expected_rows(by_hive["source"], case))
            print(f"{case.name:16} {direction}  {problem or 'ok'}")
            failures += problem is not None
    print(f"{2 * len(cases) - failures} passed, {failures} failed")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--hqlc", required=True)
    parser.add_argument("--hive", required=True, help="the hive CLI, with any options it needs")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files")
    parser.add_argument("names", nargs="*", metavar="CASE", help="only the cases that start so")
    options = parser.parse_args()
    cases = [case for case in all_cases() if case.name.startswith(tuple(options.names or [""]))]
    if not cases:
        parser.error("no such case")
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch) / "files").resolve()
        root.mkdir()
        return 1 if compare(options.hqlc, shlex.split(options.hive), cases, root) else 0


if __name__ == "__main__":
    sys.exit(main())
