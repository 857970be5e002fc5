"""A file's bytes as text: Unicode, or the encoding that the user names."""

import codecs
import io
import json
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

# What spreadsheets save, by script. They are only ever suggested.
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "gbk", "big5", "cp949")


class Text:
    def __init__(self, file: File, encoding: str | None, scratch: Path, is_alone: bool) -> None:
        self.source = file.source
        self.path = file.path
        self.scratch = scratch
        with file.path.open("rb") as stream:
            start = stream.read(limits.LINE_BYTES + 1)
        # Despite its module, this only tells UTF-8, -16 and -32 apart, by the first four bytes.
        unicode = json.detect_encoding(start)
        # One --encoding serves a whole folder, and must not garble the Unicode files in it.
        if not is_alone and not start.isascii() and _decodes(start, unicode):
            encoding = None
        self.is_stated = encoding is not None
        self.encoding = codecs.lookup(encoding or unicode).name
        self.is_long = len(start) > limits.LINE_BYTES
        self.has_bom = start.startswith(codecs.BOM_UTF8)
        self.starts_validly = _decodes(start, self.encoding)
        first = io.TextIOWrapper(io.BytesIO(start), self.encoding, "replace")
        with self._decoding():
            self.head = first.read().removeprefix("\ufeff")  # with plain line ends

    @property
    def is_utf8(self) -> bool:
        return self.encoding in ("utf-8", "utf-8-sig")

    def declare(self, encoding: str) -> None:
        """Take a layout's seven-bit encoding, unless the user or the bytes say otherwise."""
        if not self.is_stated and self.head.isascii():
            self.encoding = encoding

    def check(self) -> None:
        if not self.starts_validly:
            raise self._invalid()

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
            raise self._invalid() from error

    def _invalid(self) -> TasteError:
        """Names the first line with an invalid byte, and how code pages would read its word."""
        number, word = 1, b""
        invalid = re.compile("[A-Za-z\udc80-\udcff]{0,12}[\udc80-\udcff][^\0-@]{0,16}")
        with (
            self.path.open(encoding=self.encoding, errors="surrogateescape") as stream,
            suppress(UnicodeError),
        ):
            for number, line in enumerate(stream, 1):  # noqa: B007
                if not line.isascii() and (found := invalid.search(line)):
                    word = found[0].encode(errors="surrogateescape") if self.is_utf8 else b""
                    break
        readings: dict[str, str] = {}
        for code_page in _CODE_PAGES:
            with suppress(UnicodeError):
                readings.setdefault(word.decode(code_page), code_page)
        choices = "".join(
            f"\n  --encoding {code_page:6} reads {reading!r}"
            for reading, code_page in readings.items()
            if reading and reading.isprintable()
        )
        return TasteError(
            f"{self.source}, line {number}: not valid {self.encoding.removesuffix('-sig')} text; "
            f"save the file as UTF-8, or name its encoding with --encoding{choices}"
        )


def scratch_file(scratch: Path) -> IO[str]:
    return tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", dir=scratch, delete=False)


def _decodes(start: bytes, encoding: str) -> bool:
    """Whether the start of a file is valid, though its last character may be cut."""
    try:
        codecs.getincrementaldecoder(encoding)().decode(start, len(start) <= limits.LINE_BYTES)
    except UnicodeError:
        return False
    return True
