#!/usr/bin/env python3
"""Writes a day's made-up source files to build/landing/DAY. A day always gets the same files."""

import argparse
import json
from datetime import date
from pathlib import Path
from random import Random

CITIES = ["北京", "上海", "深圳", "成都"]
PAGES = ["home", "search", "item", "cart"]
CUSTOMER_IDS = range(1, 31)


def customers(random: Random) -> list[str]:
    lines = []
    for customer in sorted(random.sample(CUSTOMER_IDS, 18)):
        phone = f"100{random.randrange(10**8):08}" if random.random() < 0.9 else "none"
        lines.append(f"{customer}\t{phone}\t{random.choice(CITIES)}")
    return lines


def orders(random: Random, day: date) -> list[str]:
    lines = []
    for number in range(40):
        order = f"{day:%Y%m%d}{number:04}\t{random.choice(CUSTOMER_IDS)}"
        amount = f"{random.randrange(100, 50000) / 100:.2f}" if random.random() < 0.95 else ""
        statuses = ["created", "PAID", "refunded"][: random.choice([1, 2, 2, 2, 3])]
        for hour, status in enumerate(statuses, start=random.randrange(20)):
            line = f"{order}\t{status}\t{amount}\t{day} {hour:02}:00:00"
            lines += [line] * random.choice([1, 1, 1, 2])
    return lines


def visits(random: Random) -> list[str]:
    lines = []
    for _ in range(50):
        user = {"id": random.choice(CUSTOMER_IDS)} if random.random() < 0.8 else {}
        line = json.dumps({"user": user, "pages": ",".join(PAGES[: random.randrange(5)])})
        lines.append(line if random.random() < 0.95 else line[:20])
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("day", type=date.fromisoformat, help="such as 2024-05-01")
    day = parser.parse_args().day
    random = Random(day.toordinal())
    folder = Path(__file__).resolve().parent.parent / "build" / "landing" / str(day)
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "customers.tsv": customers(random),
        "orders.tsv": orders(random, day),
        "visits.json": visits(random),
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
