"""The sheets of a spreadsheet."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest.readers.batch import Options
from tastedb.ingest.readers.files import File
from tastedb.ingest.readers.grid import SAMPLE_ROWS, Grid, Row


class Sheet(Grid):
    def __init__(
        self, source: str, cells: list[list[Any]], options: Options, scratch: Path
    ) -> None:
        self.cells = cells
        self.first_line = 1
        # A date cell comes back without its time when that is midnight.
        self.timed = {n for row in cells for n, cell in enumerate(row) if type(cell) is datetime}
        super().__init__(source, list(islice(self.rows(), SAMPLE_ROWS)), options, scratch)

    def rows(self) -> Iterator[Row]:
        for line, row in enumerate(self.cells[self.first_line - 1 :], self.first_line):
            cells = [_text(cell, n in self.timed) for n, cell in enumerate(row)]
            if "".join(cells).strip():
                yield Row(line, cells)


def sheets(file: File, only: str | None) -> Iterator[tuple[str, list[list[Any]]]]:
    """Each sheet's source and cells."""
    try:
        with file.path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        if only is not None and only not in book.sheet_names:
            names = ", ".join(map(repr, book.sheet_names))
            raise UsageError(f"{file.source}: there is no sheet {only!r} (the sheets are {names})")
        for name in [only] if only else book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            yield f"{file.source}/{name}", sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise TasteError(f"{file.source}: cannot be read as a workbook: {error}") from error


def _text(cell: object, is_timed: bool) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return f"{cell} 00:00:00" if is_timed and type(cell) is date else str(cell)
