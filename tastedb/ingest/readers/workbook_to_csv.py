"""A program that writes a workbook's sheets as FOLDER/POSITION.csv, and prints their names.

calamine holds the whole rectangle of a sheet, so one far cell can cost gigabytes. It therefore
runs in a process of its own, with a limit on its memory. Each row starts with its number, and
blank rows are left out.
"""

import csv
import json
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook

# A float this large has lost digits, which its exponent should go on showing.
_LARGEST_EXACT = 1e16


def main(path: str, folder: str, memory: str, only: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The limit in force is lower already.
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    with Path(path).open("rb") as stream:
        book = CalamineWorkbook.from_filelike(stream)
    print(json.dumps(book.sheet_names), flush=True)
    for position, name in enumerate(book.sheet_names):
        if json.loads(only) in (None, name):
            with Path(folder, f"{position}.csv").open("w", encoding="utf-8", newline="") as copy:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                csv.writer(copy).writerows(_rows(sheet))


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    if not sheet.start:
        return
    margin = [""] * sheet.start[1]
    filled = [
        (line, row) for line, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row)
    ]
    # A date cell comes back without its time when that is midnight.
    timed = {n for _, row in filled for n, cell in enumerate(row) if type(cell) is datetime}
    for line, row in filled:
        cells = [_text(cell, n in timed) for n, cell in enumerate(row)]
        if "".join(cells).strip():
            yield [line, *margin, *cells]


def _text(cell: object, is_timed: bool) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < _LARGEST_EXACT:
        return str(int(cell))
    return f"{cell} 00:00:00" if is_timed and type(cell) is date else str(cell)


if __name__ == "__main__":
    main(*sys.argv[1:])
