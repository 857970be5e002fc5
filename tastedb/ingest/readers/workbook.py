"""The sheets of a spreadsheet."""

import csv
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest.readers import limits
from tastedb.ingest.readers.batch import Options
from tastedb.ingest.readers.files import File
from tastedb.ingest.readers.grid import SAMPLE_ROWS, Grid, Row


class Sheet(Grid):
    def __init__(self, source: str, path: Path, options: Options, scratch: Path) -> None:
        self.path = path
        self.first_line = 1
        super().__init__(source, list(islice(self.rows(), SAMPLE_ROWS)), options, scratch)

    def rows(self) -> Iterator[Row]:
        with self.path.open(encoding="utf-8", newline="") as stream:
            try:
                for line, *cells in csv.reader(stream):
                    if int(line) >= self.first_line:
                        yield Row(int(line), cells)
            except csv.Error as error:
                raise TasteError(f"{self.source}: cannot be read: {error}") from error


def sheets(file: File, only: str | None, scratch: Path) -> Iterator[tuple[str, Path]]:
    """Each sheet's source, and a CSV file of its rows."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    memory = limits.workbook_memory(file.unpacked_bytes or file.path.stat().st_size)
    program = Path(__file__).with_name("workbook_to_csv.py")
    command = [sys.executable, "-P", program, file.path, folder, memory, json.dumps(only)]
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, errors="replace")
    names = json.loads(done.stdout or "[]")
    if done.returncode:
        if re.search("MemoryError|memory allocation|Cell limit", done.stderr):
            started = len(list(folder.iterdir()))
            place = f"{file.source}/{only or names[started - 1]}" if started else file.source
            raise TasteError(
                f"{place}: its cells take more than the limit of {memory // limits.MIB:,} MiB; "
                "look for a stray cell far from the table (Ctrl+End), or save the sheet as CSV"
            )
        cause = done.stderr.strip().rpartition("\n")[2].partition(": ")[2]
        raise TasteError(f"{file.source}: cannot be read as a workbook: {cause}")
    if only is not None and only not in names:
        listed = ", ".join(map(repr, names))
        raise UsageError(f"{file.source}: there is no sheet {only!r} (the sheets are {listed})")
    for position, name in enumerate(names):
        if only in (None, name):
            yield f"{file.source}/{name}", folder / f"{position}.csv"
