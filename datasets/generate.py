"""Writes the generated examples, regions.csv and xor.csv: python datasets/generate.py

The counts in each cell are laid down here. Only the places within a cell are random, and they come
from Python's own generator, whose stream for a seed is the same in every version.
"""

import random
from pathlib import Path

SEED = 36
# red:blue in the cells of width 2 that cover [−6, 6]², top row first. Mirrored in the diagonal
# from top left to bottom right, red and blue trade places, so that they are 1:1 overall.
REGIONS = """
     0:0    1:1    1:3    1:17   0:18   0:14
     1:1    8:8    7:11   2:22   1:23   0:18
     3:1   11:7   12:12   1:19   2:22   1:17
    17:1   22:2   19:1   12:12   7:11   1:3
    18:0   23:1   22:2   11:7    8:8    1:1
    14:0   18:0   17:1    3:1    1:1    0:0
"""
XOR_ROWS_A_CELL = 12


def regions() -> str:
    rows = [[cell.split(":") for cell in line.split()] for line in REGIONS.strip().splitlines()]
    counts = {
        (across, 5 - down): (int(red), int(blue))
        for down, row in enumerate(rows)
        for across, (red, blue) in enumerate(row)
    }
    return _table(counts)


def xor() -> str:
    """Red where just one of x and y is negative. Every row and column of cells is half red."""
    cells = [(across, up) for across in range(6) for up in range(6)]
    red, blue = (XOR_ROWS_A_CELL, 0), (0, XOR_ROWS_A_CELL)
    return _table({(a, u): red if (a < 3) != (u < 3) else blue for a, u in cells})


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
