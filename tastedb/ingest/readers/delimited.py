"""CSV and its kin. DuckDB reads a regular file directly; any other is first made regular."""

import mmap
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers import headers, limits
from tastedb.ingest.readers.batch import Options
from tastedb.ingest.readers.grid import SAMPLE_ROWS, Grid, Row, likeliest_header, usual_width
from tastedb.ingest.readers.table import UnrecognisedError
from tastedb.ingest.readers.text import Text

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_LINES_IN_A_CELL = 200
_QUOTED = r' *"((?:[^"]++|"")*+)" *'
_LINE_END = re.compile(rb"[\r\n]")
_TOO_LONG = f"is longer than the limit of {limits.LINE_BYTES // limits.MIB} MiB"


class Delimited(Grid):
    def __init__(self, text: Text, options: Options) -> None:
        self.text = text
        head = text.head
        lines = head.split("\n")
        if text.is_long:
            lines.pop()
            if not lines:
                is_table = text.source.lower().endswith((".csv", ".tsv"))
                raise UnrecognisedError(text.source, f"line 1 {_TOO_LONG}", must_load=is_table)
        stated = {"tab": "\t", "\\t": "\t", "space": " "}.get(
            options.separator or "", options.separator
        )
        if hint := re.match(r'"?sep=(.)', head):  # Excel's
            stated, lines[0] = stated or hint[1], ""
        self.separator = stated or _likeliest_separator(lines[:SAMPLE_ROWS], options)
        self.quote = "" if self.separator == "\t" and _has_bare_quotes(lines) else '"'
        sample = list(_split(lines[:SAMPLE_ROWS], self.separator, self.quote))
        super().__init__(text.source, sample, options, text.scratch)
        self.may_have_decimal_commas = self.separator != ","
        self.is_rewritten = False

    def check_encoding(self) -> None:
        self.text.check()

    def scan(self, columns: Mapping[str, str], rows: str = "") -> str:
        if not self.relation:
            is_ready = self.text.is_utf8 and self.first_line == 1
            path = self.text.path if is_ready else self.text.as_utf8(self.first_line - 1)
            self.relation = self.read_csv(path, self.separator, self.quote)
            if _has_long_line(path):
                self.recover()
        select = super().scan(columns)
        if self.is_rewritten or not self.quote:
            return select
        # A stray opening quote swallows the rows up to the next one, and DuckDB sees no fault.
        spans_lines = " OR ".join(f"contains(c{n}, chr(10))" for n in range(self.width))
        return f"{select} AND CASE WHEN {spans_lines} THEN error('spans lines') ELSE true END"

    def recover(self) -> bool:
        if self.is_rewritten:
            return False
        self.relation, self.is_rewritten = self.rewritten(), True
        return True

    def rows(self) -> Iterator[Row]:
        rows = _split(self._lines(), self.separator, self.quote, self.width)
        return (row for row in rows if row.line >= self.first_line)

    def _lines(self) -> Iterator[str]:
        with self.text.open() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(limits.LINE_BYTES), ""), 1):
                if len(line.encode()) >= limits.LINE_BYTES:
                    raise TasteError(f"{self.source}, line {number}: the line {_TOO_LONG}")
                yield line.removesuffix("\n")


def _likeliest_separator(lines: list[str], options: Options) -> str:
    """The one that reveals a header, or else splits the lines most evenly."""

    def merit(separator: str) -> tuple[int, int, int]:
        sample = list(_split(lines, separator, '"')) or [Row(1, [""])]
        score, header = likeliest_header(sample, options)
        width = len(header.cells) if score else usual_width(sample)
        if width == 1:
            return score, 0, separator == _NO_SEPARATOR
        return score, sum(len(row.cells) == width for row in sample), separator == "\t"

    best = max([*(s for s in _SEPARATORS if s in "".join(lines)), _NO_SEPARATOR], key=merit)
    return " " if best == _NO_SEPARATOR and _has_spaced_columns(lines, options) else best


def _has_spaced_columns(lines: list[str], options: Options) -> bool:
    """Whether spaces part columns, as in `12 345 6`, rather than the words of one."""
    rows = [row.cells for row in _split(lines, " ", '"') if not row.cells[0].startswith("#")]
    if len({*map(len, rows)}) != 1 or len(rows[0]) == 1:
        return False
    if headers.count_known([" ".join(rows[0])], options):  # such as "Artist Name"
        return False
    return (
        headers.count_known(rows[0], options) > 1
        or any(column.isdecimal() and int(column) > 1 for column in options.map.values())
        or all(re.fullmatch(r"[\d.]+", cell) for row in rows for cell in row)
    )


def _has_long_line(path: Path) -> bool:
    """DuckDB drops a last line that is longer than its buffer, without an error."""
    size, step = path.stat().st_size, limits.LINE_BYTES
    if size <= step:
        return False
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, prot=mmap.PROT_READ) as content:
        starts = [*range(0, size - step, step), max(size - step - 2, 0)]
        return not all(_LINE_END.search(content, start, start + step) for start in starts)


def _has_bare_quotes(lines: list[str]) -> bool:
    """Whether quotes are part of the names, as in most tab-separated data sets."""
    cells = [cell for line in lines if '"' in line for cell in line.split("\t") if '"' in cell]
    quoted = sum(bool(re.fullmatch(_QUOTED, cell)) for cell in cells)
    is_even = len({line.count("\t") for line in lines if line.strip()}) == 1
    return is_even and 2 * quoted < len(cells)


def _split(lines: Iterable[str], separator: str, quote: str, width: int = 0) -> Iterator[Row]:
    """The rows that are not blank. Where quotes allow two readings, `width` decides."""
    numbered = enumerate(lines, 1)
    ahead: deque[tuple[int, str]] = deque()
    while entry := ahead.popleft() if ahead else next(numbered, None):
        number, line = entry
        cells = line.split(None if separator == " " else separator)
        if quote and quote in line:
            whole = line
            if _patterns(separator).unclosed.fullmatch(line):
                ahead.extend(islice(numbered, _LINES_IN_A_CELL - len(ahead)))
                whole = _continued(line, ahead, separator)
            unquoted = _cells(whole, separator)
            if whole != line or len(unquoted) == width or len(cells) != width:
                cells = unquoted
        if "".join(cells).strip():
            yield Row(number, cells)


def _continued(line: str, ahead: deque[tuple[int, str]], separator: str) -> str:
    """The line with those that its open quote takes in, unless they are rows themselves."""
    patterns = _patterns(separator)
    lines = [line]
    for _, following in ahead:
        lines.append(following)
        if '"' in following and not patterns.unclosed.fullmatch("\n".join(lines)):
            break
    whole = "\n".join(lines)
    width = len(_cells(whole, separator))
    are_rows = all(len(_cells(one, separator)) == width for one in lines if one)
    if are_rows or not patterns.regular.fullmatch(whole):
        return line
    for _ in lines[1:]:
        ahead.popleft()
    return whole


def _cells(line: str, separator: str) -> list[str]:
    return [
        quoted.replace('""', '"') or loose.replace('\\"', '"') or bare
        for quoted, loose, bare in _patterns(separator).cell.findall(line + separator)
    ]


class _Patterns(NamedTuple):
    cell: re.Pattern[str]  # well quoted, or with unescaped quotes inside its quotes, or bare
    regular: re.Pattern[str]  # a row that breaks no rule
    unclosed: re.Pattern[str]  # a row that breaks none so far, and ends inside quotes


@cache
def _patterns(separator: str) -> _Patterns:
    end = re.escape(separator)
    regular = f'(?:{_QUOTED}|(?! *")[^{end}\n]*+)'
    return _Patterns(
        re.compile(f'(?:{_QUOTED}| *"(.{{1,500}}?)" *|([^{end}]*)){end}'),
        re.compile(f"(?:{regular}{end})*+{regular}"),
        re.compile(f'(?:{regular}{end})*+ *"(?:[^"]++|"")*+'),
    )
