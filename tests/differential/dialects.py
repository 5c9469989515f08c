"""One text for two dialects: where HiveQL and SQLite differ, it holds both forms."""

import re

CHOICE = re.compile("«([^«¦»]*)¦([^«¦»]*)»")


def either(hive: str, sqlite: str) -> str:
    return f"«{for_hive(hive)}¦{for_sqlite(sqlite)}»"


def for_hive(sql: str) -> str:
    return CHOICE.sub(r"\1", sql)


def for_sqlite(sql: str) -> str:
    return CHOICE.sub(r"\2", sql)
