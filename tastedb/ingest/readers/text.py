"""A file's bytes as text."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO

from tastedb.errors import TasteError
from tastedb.ingest.readers import limits
from tastedb.ingest.readers.files import File

UTF8 = "utf-8-sig"
_USUAL = "utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp932 gb18030 cp949 big5 mac-roman"


class Text:
    def __init__(self, file: File, encoding: str | None, scratch: Path) -> None:
        self.source = file.source
        self.path = file.path
        self.scratch = scratch
        self.stated = encoding
        with file.path.open("rb") as stream:
            self.start = stream.read(limits.LINE_BYTES + 1)
        self.encoding = UTF8
        self.settle_encoding(io.BytesIO(self.start))

    def settle_encoding(self, lines: IO[bytes]) -> None:
        """Choose by the lines that are not ASCII. A stray byte in UTF-8 is a fault, not a clue."""
        telling = list(islice((line for line in lines if not line.isascii()), 1000))
        valid = sum("\ufffd" not in line.decode(errors="replace")[:-1] for line in telling)
        is_wide = self.start[:16].count(0) > 3 or self.start[:2] in (b"\xff\xfe", b"\xfe\xff")
        if self.stated:
            self.encoding = self.stated
        elif is_wide or 2 * valid < len(telling):
            import chardet

            sample = self.start if is_wide else b"".join(telling)
            guess = chardet.detect(sample, include_encodings=_USUAL.split())
            self.encoding = guess["encoding"] or UTF8
        elif self.start.startswith(b"+ACM-"):  # Libre.fm's "#", after a trip through a spreadsheet
            with suppress(UnicodeError):
                self.path.read_text("utf-7")
                self.encoding = "utf-7"

    @property
    def head(self) -> str:
        """The first megabyte, with plain line ends."""
        stream = io.TextIOWrapper(io.BytesIO(self.start), self.encoding, errors="replace")
        return stream.read().removeprefix("\ufeff")

    @property
    def notes(self) -> list[str]:
        if self.stated or self.encoding.lower().startswith("utf"):
            return []
        return [f"The text is not UTF-8 and was read as {self.encoding}; --encoding changes that."]

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        try:
            with self.path.open(encoding=self.encoding) as stream:
                if stream.read(1) != "\ufeff":
                    stream.seek(0)
                yield stream
        except UnicodeError as error:
            with self.path.open(encoding=self.encoding, errors="replace") as stream:
                line = next((n for n, text in enumerate(stream, 1) if "\ufffd" in text), 1)
            raise TasteError(
                f"{self.source}, line {line}: not valid {self.encoding.removesuffix('-sig')} text; "
                "name the encoding with --encoding"
            ) from error

    def as_utf8(self, skip_lines: int = 0) -> Path:
        """A copy in the one encoding that DuckDB reads at full speed."""
        with self.open() as stream, scratch_file(self.scratch) as copy:
            for _ in range(skip_lines):
                stream.readline()
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)


def scratch_file(scratch: Path) -> IO[str]:
    return tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", dir=scratch, delete=False)
