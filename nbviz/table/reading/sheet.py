"""One sheet's cells as a table: without the strays far from it, and with its merges filled."""

from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Ints
from nbviz.errors import Note
from nbviz.table.reading.sheet_xml import Merge
from nbviz.wording import counted, listed

# A few cells are strays when this many empty rows or columns part them from the table.
_FAR_ROWS, _FAR_COLUMNS = 10, 2
_FEW_CELLS = 5


@dataclass
class Sheet:
    """Rows of equal length. The first cell is in row `top` and column `left`, from 0."""

    rows: list[list[str]]
    top: int
    left: int

    def drop_strays(self) -> list[Note]:
        """Cut the sheet down to its table. Cells of nothing but spaces do not count."""
        filled = np.array([bytearray(map(bool, map(str.strip, row))) for row in self.rows], bool)
        if not filled.any():
            self.rows = []
            return []
        left, right = _extent(filled.sum(axis=0), _FAR_COLUMNS)
        top, bottom = _extent(filled[:, left:right].sum(axis=1), _FAR_ROWS)
        filled[top:bottom, left:right] = False
        strays = [self.rows[down][across] for down, across in np.argwhere(filled)]
        self.rows = [row[left:right] for row in self.rows[top:bottom]]
        self.top, self.left = self.top + top, self.left + left
        far = f"Skipped {counted(len(strays), 'cell')} far from the table: {listed(strays)}."
        return [Note(None, far)] if strays else []

    def fill(self, merges: list[Merge], body: int) -> list[Note]:
        """Give each cell of a merged range its value, from the sheet's row `body` on."""
        done, width = 0, len(self.rows[0])
        for (top, left), (bottom, right) in merges:
            down, across = top - self.top, left - self.left
            if top < body or not (0 <= down < len(self.rows) and 0 <= across < width):
                continue
            value, end = self.rows[down][across], min(right - self.left + 1, width)
            # What spans the whole table is a caption, and no value of any column.
            if value and not end - across == width > 1:
                done += 1
                for row in self.rows[down : bottom - self.top + 1]:
                    row[across:end] = [value] * (end - across)
        message = f"Filled {counted(done, 'range')} of merged cells with the value shown."
        return [Note(None, message)] if done else []


def _extent(counts: Ints, far: int) -> tuple[int, int]:
    """Where the table starts and ends among rows (or columns) with these numbers of cells."""
    used = np.flatnonzero(counts)
    blocks = np.split(used, np.flatnonzero(np.diff(used) > far) + 1)
    sizes = [counts[block].sum() for block in blocks]
    few, full = min(max(_FEW_CELLS, max(sizes) / 100), max(sizes) / 4), counts.max()
    kept = [
        block
        for block, size in zip(blocks, sizes, strict=True)
        if size > few or 2 * counts[block].max() > full
    ]
    return int(kept[0][0]), int(kept[-1][-1]) + 1
