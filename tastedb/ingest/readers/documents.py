"""JSON and JSON lines. Every value has a dotted path, such as `track.artists.0`, for a name."""

import json
import re
from array import array
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path

import duckdb

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers import headers, limits
from tastedb.ingest.readers.batch import Options
from tastedb.ingest.readers.table import Table, UnrecognisedError, aliased, path_literal
from tastedb.ingest.readers.text import Text
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import identifier, literal
from tastedb.warehouse.scripts import Sql

START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')
_SAMPLE_RECORDS = 100
_KEY = re.compile(r"\w+")
_ESCAPE = re.compile(rb'\\[\\"]')
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # as signed bytes, 1 and -1


class Document(Table):
    is_text = True

    def __init__(self, db: duckdb.DuckDBPyConnection, text: Text) -> None:
        if not text.head.strip():
            raise UnrecognisedError(text.source, "it is empty")
        self.path = text.path if text.is_utf8 and not text.has_bom else text.as_utf8()
        self.db = db
        self.text = text
        head = text.head.lstrip()
        self.is_lines = bool(re.match(r"\{.*\}\s*\n\s*\{", head))
        shape, self.limit = "unstructured", limits.JSON_DOCUMENT_BYTES
        if head.startswith("[") or self.is_lines:
            shape = "newline_delimited" if self.is_lines else "array"
            self.limit = limits.JSON_RECORD_BYTES
        size = self.path.stat().st_size
        if shape == "unstructured" and size > self.limit:
            megabytes = self.limit // limits.MIB
            raise TasteError(f"{text.source}: one JSON object, past the limit of {megabytes} MiB")
        if _nests_too_deep(self.path):
            raise TasteError(f"{text.source}: nested past the limit of {limits.JSON_DEPTH} levels")
        self.arguments = (
            f"{path_literal(self.path)}, format='{shape}', compression='uncompressed', "
            f"maximum_object_size={min(size + 16, self.limit)}, hive_partitioning=false"
        )
        super().__init__(text.source, [], f"read_json_objects({self.arguments})")
        self._learn_names(f"LIMIT {_SAMPLE_RECORDS}")

    def check_encoding(self) -> None:
        self.text.check()

    def complete(self, options: Options) -> None:
        self._learn_names()
        # A table may come wrapped, as in {"exported": ..., "plays": [...]}.
        lists = {name.partition(".0.")[0] for name in self.names if ".0." in name}
        inner = [name.partition(".0.")[2] for name in self.names]
        is_wrapper = headers.count_known(inner, options) >= headers.count_known(self.names, options)
        if len(lists) == 1 and is_wrapper and self.limit == limits.JSON_DOCUMENT_BYTES:
            self.relation = self._records(lists.pop())
            self._learn_names()

    def scan(self, columns: Mapping[str, str], rows: str = "") -> str:
        names = [
            name if rows or name in self.parents else self.find(name) or name
            for name in columns.values()
        ]
        if self.limit == limits.JSON_RECORD_BYTES and not rows and all(map(_KEY.fullmatch, names)):
            # Flat records take one parse this way, and two the other.
            cells = dict(zip(columns, map(identifier, names), strict=True))
            keys = dict.fromkeys(names, "VARCHAR")
            records = f"read_json({self.arguments}, records=true, columns={keys})"
            return f"SELECT {aliased(cells)} FROM {records}"
        cells = {alias: f"cells[{position}]" for position, alias in enumerate(columns, 1)}
        pointers = ", ".join(map(_pointer, names))
        return (
            f"SELECT {aliased(cells)} FROM "
            f"(SELECT json_extract_string(json, [{pointers}]) AS cells FROM {self._records(rows)})"
        )

    def recover(self) -> bool:
        """Python's parser knows the line of a fault."""
        if self.path.stat().st_size > limits.JSON_DOCUMENT_BYTES:
            return False
        with self.text.open() as stream:
            for offset, part in enumerate(stream if self.is_lines else [stream.read()]):
                try:
                    json.loads(part.rstrip() or "0", object_hook=len)
                except json.JSONDecodeError as error:
                    raise TasteError(
                        f"{self.source}, line {offset + error.lineno}: "
                        f"not valid JSON at column {error.colno} ({error.msg})"
                    ) from error
        return False

    def line_of(self, value: str) -> int | None:
        token = re.compile(rf'"{re.escape(value)}"|: *{re.escape(value)}\s*(?:[,}}]|$)')
        with self.text.open() as stream:
            return next((n for n, line in enumerate(stream, 1) if token.search(line)), None)

    def _records(self, rows: str) -> str:
        if not rows:
            return self.relation
        pointer, documents = Sql(_pointer(rows)), Sql(self.relation)
        return f"({scripts.text('readers/json_list', pointer=pointer, documents=documents)})"

    def _learn_names(self, limit: str = "") -> None:
        query = f"SELECT DISTINCT json_structure(json) FROM (FROM {self.relation} {limit})"
        try:
            shapes = [json.loads(shape) for (shape,) in self.db.execute(query).fetchall()]
        except duckdb.InvalidInputException:
            self.recover()
            raise
        shapes.sort(key=lambda shape: (-len(shape), str(shape)))
        paths = [(path[1:], inner) for shape in shapes for path, inner in _paths(shape) if path]
        parents = {path.rpartition(".")[0] for path, _ in paths}
        # A key can hold an object in one record, and a plain value or null in another.
        self.names = list(
            dict.fromkeys(
                path for path, inner in paths if path not in parents or inner == "VARCHAR"
            )
        )
        self.parents = {path.replace(".0", "") for path in parents}
        self.check_width()
        if not self.names:
            raise UnrecognisedError(self.source, "it holds no records")

    def has_records(self, rows: str) -> bool:
        return rows.partition(".")[0] in self.parents

    def has(self, name: str) -> bool:
        return name in self.parents or super().has(name)


def _paths(shape: object, path: str = "") -> Iterator[tuple[str, object]]:
    yield path, shape
    if isinstance(shape, dict | list):
        for key, inner in shape.items() if isinstance(shape, dict) else enumerate(shape):
            # A dot inside a key is not a step of the path.
            yield from _paths(inner, f"{path}.{str(key).replace('.', '․')}")


def _pointer(path: str) -> str:
    escaped = path.replace("~", "~0").replace("/", "~1")
    return literal("/" + escaped.replace(".", "/").replace("․", "."))


def _nests_too_deep(path: Path) -> bool:
    """Counts the brackets outside strings, before any recursive code meets them."""
    depth, in_string = 0, False
    with path.open("rb") as stream:
        while chunk := stream.read(limits.MIB // 4):
            while chunk.endswith(b"\\") and (following := stream.read(1)):
                chunk += following
            chunk = _ESCAPE.sub(b"", chunk) if b"\\" in chunk else chunk
            # Most strings hold no bracket, and are down to a pair of quotes.
            parts = chunk.translate(_STEPS, _NOT_STRUCTURE).replace(b'""', b"").split(b'"')
            steps = array("b", b"".join(parts[in_string::2]))
            depths = list(accumulate(steps, initial=depth))
            if max(depths) > limits.JSON_DEPTH:
                return True
            depth, in_string = depths[-1], in_string ^ (len(parts) % 2 == 0)
    return False
