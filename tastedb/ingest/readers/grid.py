"""Rows of cells, from text or a sheet: finding the header, and handing the rest to DuckDB."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers import headers, limits
from tastedb.ingest.readers.batch import Options
from tastedb.ingest.readers.table import Table, UnrecognisedError, path_literal
from tastedb.ingest.readers.text import scratch_file
from tastedb.warehouse.quoting import literal

SAMPLE_ROWS = 200
_HEADER_WITHIN = 30
_NUMBER_OR_TIME = re.compile(r"-?\d[\d.,:/ TZ+-]*|.*\d:\d\d.*")
_COMMENT = re.compile(r"#|\+ACM-|```")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Grid(Table):
    is_text = True

    def __init__(self, source: str, sample: list[Row], options: Options, scratch: Path) -> None:
        if not sample:
            raise UnrecognisedError(source, "it is empty")
        super().__init__(source, [], "")
        self.scratch = scratch
        self.opening = "\n".join(_as_line(row) for row in sample)
        self.width = usual_width(sample)
        self.header = self._find_header(sample, options)
        self.has_header = self.header is not None
        self.optional = 0
        first = self.header or _first_full(sample, self.width)
        self.first_line = first.line
        if self.header:
            self.width = len(self.header.cells)
        for position in range(1, min(self.width, limits.COLUMNS + 1) + 1):
            name = first.cells[position - 1].strip() if self.header else ""
            name = name or f"column {position}"
            self.names.append(name + "'" * sum(own.rstrip("'") == name for own in self.names))
        self.check_width()
        self.sample = sample
        filled = {n for row in sample for n, cell in enumerate(row.cells) if cell.strip()}
        self.empty = {name for n, name in enumerate(self.names) if n not in filled}
        if any(row.line < first.line and not _COMMENT.match(row.cells[0]) for row in sample):
            self.notes.append(f"The table starts on line {first.line}.")

    def rows(self) -> Iterator[Row]:
        """Every row that is not blank, from the table's first line."""
        raise NotImplementedError

    def rename(self, names: list[str]) -> None:
        """Take the columns of a known layout. One whose name ends in `?` may be left off a row."""
        self.names = [name.removesuffix("?") for name in names]
        self.width = len(names)
        self.optional = sum(name.endswith("?") for name in names)

    def translate(self, row: int, names: Mapping[int, str]) -> None:
        """Take a row of `opening` as a header in another language, and name columns by position."""
        self.header, self.has_header = self.sample[row], True
        self.first_line = self.header.line
        self.width = len(self.header.cells)
        self.names = [names.get(n, own.strip()) for n, own in enumerate(self.header.cells, 1)]

    def unread(self, read: Collection[str]) -> list[str]:
        """Trailing separators make columns without a name or a value, which do not count."""
        return super().unread({*read, *self.empty})

    def cell(self, name: str) -> str:
        return f"c{self.names.index(name)}"

    def line_of(self, value: str) -> int | None:
        holders = (row.line for row in self.rows() if value in map(str.strip, row.cells))
        return next(holders, None)

    def scan(self, columns: Mapping[str, str], rows: str = "") -> str:
        self.relation = self.relation or self.rewritten()
        cells = [f"c{position}" for position in range(self.width)]
        is_data = f"CASE WHEN c0 > '!' THEN true ELSE trim(concat({', '.join(cells)})) <> '' END"
        if self.header and self.width > 1:  # files joined end to end repeat it, with any BOM
            first, *rest = zip(cells, map(literal, self.header.cells), strict=True)
            differs = [f"coalesce({cell}, '') <> {name}" for cell, name in rest]
            differs.append(f"trim(coalesce(c0, ''), '\ufeff\"') <> {first[1]}")
            is_data += f" AND ({' OR '.join(differs)})"
        return f"{super().scan(columns)} WHERE {is_data}"

    def read_csv(self, path: Path, separator: str = ",", quote: str = '"') -> str:
        """DuckDB's reader with nothing left to its sniffer, which can lose a first row."""
        columns = {f"c{position}": "VARCHAR" for position in range(self.width)}
        return (
            f"read_csv({path_literal(path)}, columns={columns}, header={self.has_header}, "
            f"delim={literal(separator)}, quote='{quote}', escape='{quote}', auto_detect=false, "
            f"max_line_size={limits.LINE_BYTES}, buffer_size={16 * limits.LINE_BYTES}, "
            "compression='none', hive_partitioning=false)"
        )

    def rewritten(self) -> str:
        """The rows as regular CSV. This is the slow way, and the one that knows line numbers."""
        with scratch_file(self.scratch) as copy:
            csv.writer(copy, lineterminator="\n").writerows(self._regular(self.rows()))
        return self.read_csv(Path(copy.name))

    def _regular(self, rows: Iterable[Row]) -> Iterator[list[str]]:
        for line, cells in rows:
            if len(cells) != self.width:
                if _is_comment(cells):
                    continue
                is_short = len(cells) < self.width - self.optional
                if is_short or "".join(cells[self.width :]).strip():
                    raise TasteError(
                        f"{self.source}, line {line}: expected {self.width} columns and found "
                        f"{len(cells)}; look for a missing value, quote or separator"
                    )
            yield (cells + [""] * self.width)[: self.width]

    def _find_header(self, sample: list[Row], options: Options) -> Row | None:
        if options.header is False:
            return None
        score, likeliest = likeliest_header(sample, options)
        first = _first_full(sample, self.width)
        by_position = bool(options.map) and all(map(str.isdecimal, options.map.values()))
        if score > 1:
            if by_position and not options.header and first.line < likeliest.line:
                raise self._doubt(likeliest)
            return likeliest
        # One known word is weak evidence: there are songs called "Time".
        is_named = score == 1 and likeliest.line <= first.line and not _has_gap(likeliest, sample)
        if options.header:
            return likeliest if is_named else first
        if not by_position:
            return likeliest if is_named else None
        # Columns given by position, under no usual header: the values have to tell.
        below = [row.cells for row in sample if row.line > first.line]
        columns = list(zip(first.cells, *below, strict=False))
        if any(top and (_is_value(top) or top in rest) for top, *rest in columns):
            return None
        numeric = [options.map.get(field) for field in ("time", "ms_played")]
        signs = [
            str(position) in numeric or len(rest) > 9 or is_named
            for position, (_, *rest) in enumerate(columns, 1)
            if any(rest) and all(map(_is_value, filter(None, rest)))
        ]
        if any(signs) or (is_named and self.width == 1):
            return first
        if signs or is_named:
            raise self._doubt(first)
        self.notes.append(f"Line {first.line} was read as data; --header makes it a header.")
        return None

    def _doubt(self, row: Row) -> UnrecognisedError:
        reason = f"line {row.line} could be a header or data; say --header or --no-header"
        return self.refusal(reason, must_load=True)


def likeliest_header(sample: list[Row], options: Options) -> tuple[int, Row]:
    """The first row with the most known headers, and how many it has."""
    scored = (
        (headers.count_known(row.cells[: limits.COLUMNS], options), row)
        for row in sample[:_HEADER_WITHIN]
        if not any(len(cell) > 4 and _is_value(cell) for cell in row.cells)
        and not (_COMMENT.match(row.cells[0]) and "\t#" in "\t".join(row.cells))
    )
    return max(scored, key=lambda pair: pair[0], default=(0, sample[0]))


def usual_width(sample: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in sample if not _is_comment(row.cells))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _as_line(row: Row) -> str:
    return "\t".join(cell.strip() for cell in row.cells).replace("\n", " ")


def _first_full(sample: list[Row], width: int) -> Row:
    """The first row that is more than a title or a comment."""
    full = (row for row in sample if "".join(row.cells[1:]).strip() or width == 1)
    return next(full, sample[0])


def _has_gap(header: Row, sample: list[Row]) -> bool:
    """Whether a column with values, other than an index in the first, would have no name."""
    columns = zip(*(row.cells[1:] for row in sample if row.line >= header.line), strict=False)
    return any(not name.strip() and any(values) for name, *values in columns)


def _is_comment(cells: list[str]) -> bool:
    return len(cells) == 1 and bool(_COMMENT.match(cells[0]))


def _is_value(cell: str) -> bool:
    return bool(_NUMBER_OR_TIME.fullmatch(cell.strip()))
