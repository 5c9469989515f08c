"""Small tables of random rows, with many NULLs and duplicates, in each kind of file."""

from dataclasses import dataclass
from enum import Enum, auto
from random import Random


class Kind(Enum):
    INTEGER = auto()
    # Always a multiple of a quarter, so that sums are exact in any order.
    FRACTION = auto()
    TEXT = auto()


WORDS = ["a", "ab", "b", "ba", "c", "a text too long to lie inline", "a text too"]
COLUMNS = [
    ("id", "INT", Kind.INTEGER),
    ("k", "INT", Kind.INTEGER),
    ("n", "BIGINT", Kind.INTEGER),
    ("d", "DECIMAL(7,2)", Kind.FRACTION),
    ("f", "DOUBLE", Kind.FRACTION),
    ("s", "STRING", Kind.TEXT),
    ("p", "INT", Kind.INTEGER),
]


@dataclass(frozen=True)
class Table:
    name: str
    rows: int
    file_format: str
    partitioned: bool = False


TABLES = [
    Table("t0", 0, "TEXTFILE"),
    Table("t1", 1, "TEXTFILE"),
    Table("t6", 6, "ORC"),
    Table("t12", 12, "TEXTFILE"),
    Table("t25", 25, "PARQUET", partitioned=True),
    Table("t60", 60, "PARQUET"),
]


def literal(random: Random, kind: Kind) -> str:
    if kind is Kind.TEXT:
        return f"'{random.choice(WORDS)}'"
    if kind is Kind.FRACTION:
        return f"{random.randint(0, 16) / 4:.2f}"
    return str(random.randint(0, 6))


def random_row(random: Random, number: int) -> str:
    values = [
        "NULL" if random.random() < 0.15 else literal(random, kind) for _, _, kind in COLUMNS[1:-1]
    ]
    return f"({number}, {', '.join(values)}, {number % 3})"


def setup_scripts(random: Random) -> tuple[str, str]:
    """The statements that make the same tables in hqlc and in SQLite."""
    hive = ["SET hive.exec.dynamic.partition.mode=nonstrict"]
    sqlite = []
    declared = [f"{name} {sql_type}" for name, sql_type, _ in COLUMNS]
    for table in TABLES:
        layout = f"({', '.join(declared)})"
        sqlite.append(f"CREATE TABLE {table.name} {layout.replace('STRING', 'TEXT')}")
        if table.partitioned:
            layout = f"({', '.join(declared[:-1])}) PARTITIONED BY ({declared[-1]})"
        hive.append(f"CREATE TABLE {table.name} {layout} STORED AS {table.file_format}")
        if table.rows:
            rows = ", ".join(random_row(random, i) for i in range(table.rows))
            partition = "PARTITION (p)" if table.partitioned else ""
            hive.append(f"INSERT INTO {table.name} {partition} VALUES {rows}")
            sqlite.append(f"INSERT INTO {table.name} VALUES {rows}")
    return ";\n".join(hive), ";\n".join(sqlite)
