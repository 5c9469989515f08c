"""Draws docs/performance.svg from the benchmark kit's JSON reports, a row for each, named after it."""

import json
import math
import sys
from html import escape
from pathlib import Path

LEFT, PLOT_WIDTH, ROW_HEIGHT, TOP = 210, 520, 30, 34
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)


def x_of(speedup: float) -> float:
    clamped = min(max(speedup, TICKS[0]), TICKS[-1])
    return LEFT + PLOT_WIDTH * math.log(clamped / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def row(path: Path, y: int) -> list[str]:
    report = json.loads(path.read_text())
    mean = report["geomean_speedup"]
    dots = [
        f'<circle cx="{x_of(query["speedup"]):.1f}" cy="{y}" r="4" fill="#2a78d6" opacity=".45"/>'
        for query in report["queries"].values()
    ]
    return [
        text(LEFT - 12, y + 4, "end", path.stem),
        *dots,
        f'<path d="M{x_of(mean):.1f} {y - 10}v20" stroke="#111" stroke-width="2.5"/>',
        text(LEFT + PLOT_WIDTH + 56, y + 4, "end", f"{mean:.2f}x"),
    ]


def main(paths: list[Path]) -> None:
    bottom = TOP + ROW_HEIGHT * len(paths)
    width, height = LEFT + PLOT_WIDTH + 70, bottom + 28
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        text(LEFT, 20, "start", "Speed-up: a dot for each query, a bar for the geometric mean"),
    ]
    for tick in TICKS:
        colour = "#777" if tick == 1 else "#e4e4e4"
        parts.append(f'<path d="M{x_of(tick):.1f} {TOP}V{bottom}" stroke="{colour}"/>')
        parts.append(text(x_of(tick), bottom + 18, "middle", f"{tick:g}x"))
    for index, path in enumerate(paths):
        parts += row(path, TOP + ROW_HEIGHT * index + ROW_HEIGHT // 2)
    print(*parts, "</svg>", sep="\n")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
