"""Writes the generated examples, regions.csv and xor.csv: python datasets/generate.py

What is random comes from Python's own generator, whose stream for a seed is the same in every
version.
"""

import random
from collections import Counter
from pathlib import Path

SEED = 36
# red:blue in the cells of width 2 that cover [−6, 6]², top row first. Mirrored in the diagonal
# from top left to bottom right, red and blue trade places, so that they are 1:1 overall.
REGIONS = """
     0:0    1:1    1:3    1:17   0:18   0:14
     1:1    8:8    7:11   2:22   1:23   0:18
     3:1   11:7   14:14   1:19   2:22   1:17
    17:1   22:2   19:1   14:14   7:11   1:3
    18:0   23:1   22:2   11:7    8:8    1:1
    14:0   18:0   17:1    3:1    1:1    0:0
"""
XOR_ROWS = 900


def regions() -> str:
    rows = [[cell.split(":") for cell in line.split()] for line in REGIONS.strip().splitlines()]
    counts = {
        (across, 5 - down): (int(red), int(blue))
        for down, row in enumerate(rows)
        for across, (red, blue) in enumerate(row)
    }
    return _table(counts)


def xor() -> str:
    """Red where just one of x and y is negative, as many as blue, each in a random cell.

    Were the cells filled evenly, holding a row out would tip its own column and row against it,
    and naive Bayes would score far below the 50% that it deserves.
    """
    draw, counts = random.Random(SEED + 1).random, {}
    for colour in (0, 1):
        cells = [(a, u) for a in range(6) for u in range(6) if ((a < 3) == (u < 3)) == colour]
        drawn = Counter(cells[int(len(cells) * draw())] for _ in range(XOR_ROWS // 2))
        counts |= {cell: (0, size) if colour else (size, 0) for cell, size in drawn.items()}
    return _table(counts)


def _table(counts: dict[tuple[int, int], tuple[int, int]]) -> str:
    draw = random.Random(SEED).random

    def place(cell: int) -> str:
        """In hundredths, and off the lines, so that no point looks as if it were in two cells."""
        return f"{(200 * cell - 600 + 5 + int(191 * draw())) / 100:.2f}"

    lines = [
        f"{place(across)},{place(up)},{colour}\n"
        for (across, up), sizes in counts.items()
        for colour, size in zip(("red", "blue"), sizes, strict=True)
        for _ in range(size)
    ]
    return "x,y,colour\n" + "".join(sorted(lines, key=lambda _: draw()))


TABLES = {"regions": regions, "xor": xor}

if __name__ == "__main__":
    for name, make in TABLES.items():
        Path(__file__).with_name(f"{name}.csv").write_bytes(make().encode())
