"""A file's bytes as text."""

import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers import limits
from tastedb.ingest.readers.files import File

# What spreadsheets save. Offered the ISO, DOS and Mac code pages too, chardet picks one of those
# for many a short Western table.
_USUAL = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 "
    "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp932 gb18030 big5hkscs cp949"
)


class Text:
    def __init__(self, file: File, encoding: str | None, scratch: Path) -> None:
        self.source = file.source
        self.path = file.path
        self.scratch = scratch
        with file.path.open("rb") as stream:
            start = stream.read(limits.LINE_BYTES + 1)
        self.is_stated = encoding is not None
        self.encoding = encoding or _encoding_of(start)
        self.is_long = len(start) > limits.LINE_BYTES
        self.has_bom = start.startswith(b"\xef\xbb\xbf")
        first = io.TextIOWrapper(io.BytesIO(start), self.encoding, "replace")
        with self._decoding():
            self.head = first.read().removeprefix("\ufeff")  # with plain line ends

    @property
    def is_utf8(self) -> bool:
        return self.encoding in ("utf-8", "utf-8-sig")

    @property
    def notes(self) -> list[str]:
        if self.is_stated or self.encoding.startswith("utf"):
            return []
        word = re.search(r"[A-Za-z]{0,12}[^\0-\x7f]{1,12}[A-Za-z]{0,12}", self.head)
        example = f", as in {word[0]!r}" if word else ""
        return [f"The text was read as {self.encoding}{example}; --encoding changes that."]

    def declare(self, encoding: str) -> None:
        """Take a layout's seven-bit encoding, unless the user or the bytes say otherwise."""
        if not self.is_stated and self.head.isascii():
            self.encoding = encoding

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with self._decoding(), self.path.open(encoding=self.encoding) as stream:
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream

    def as_utf8(self, skip_lines: int = 0) -> Path:
        """A copy in the one encoding that DuckDB reads at full speed."""
        with self.open() as stream, scratch_file(self.scratch) as copy:
            for _ in range(skip_lines):
                stream.readline()
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            line = 1
            with (
                self.path.open(encoding=self.encoding, errors="replace") as stream,
                suppress(UnicodeError),
            ):
                line = next((n for n, text in enumerate(stream, 1) if "\ufffd" in text), 1)
            raise TasteError(
                f"{self.source}, line {line}: not valid {self.encoding.removesuffix('-sig')} text; "
                "name the encoding with --encoding"
            ) from error


def scratch_file(scratch: Path) -> IO[str]:
    return tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", dir=scratch, delete=False)


def _encoding_of(start: bytes) -> str:
    import chardet

    name = chardet.detect(
        start, max_bytes=limits.LINE_BYTES, include_encodings=_USUAL.split(), compat_names=False
    )["encoding"]
    return "utf-8" if name in (None, "ascii") else str(name)
