"""The plain files in a path, out of any folders and archives."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers import limits

Content = Literal[
    "zip", "tar", "gzip", "zstd", "xz", "bzip2", "parquet", "workbook", "html", "text", "other"
]

_SIGNATURES: dict[Content, bytes] = {
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    "xz": rb"\xfd7zXZ\0",
    "bzip2": rb"BZh[1-9]1AY&SY",
    "tar": rb"(?s).{257}ustar[\0 ]",
    "parquet": rb"PAR1",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "html": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html)",
    "other": rb"(?is)%PDF|\s*<\?xml|(?!\xff\xfe\0\0).*\0{4}",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_PEEK = 4096
# zipfile raises RuntimeError for a password and for an unknown compression.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    EOFError,
    RuntimeError,
)


class File(NamedTuple):
    source: str
    path: Path
    content: Content
    unpacked_bytes: int = 0  # of a workbook that is a zip file


def printable(name: str | Path) -> str:
    """A file's name as valid text, with any byte that is not UTF-8 written as an escape."""
    return os.fsencode(name).decode(errors="backslashreplace")


def files(path: Path, scratch: Path) -> Iterator[File]:
    """Each file at or under `path`. Members are unpacked into `scratch` under made-up names."""
    if not path.is_dir():
        yield from _Unpacker(printable(path), scratch).open(path)
        return
    for inner in files_under(path):
        if not inner.resolve().is_relative_to(scratch.resolve()):
            yield from _Unpacker(printable(inner), scratch).open(inner)


def files_under(folder: Path) -> list[Path]:
    """A subfolder that cannot be read is an error, unless it is the system's own."""
    entries = sorted(folder.rglob("*"))
    for inner in filter(os.path.isdir, [folder, *entries]):
        is_own = inner.name.startswith(".") or inner.name == "lost+found"
        if not is_own and not can_list(inner):
            raise TasteError(f"{printable(inner)} is a folder that you cannot read.")
    return list(filter(os.path.isfile, entries))


def can_list(folder: Path) -> bool:
    return os.access(folder, os.R_OK | os.X_OK)


def _content(head: bytes) -> Content:
    return next((kind for kind, sign in _SIGNATURES.items() if re.match(sign, head)), "text")


_DECOMPRESSORS: dict[Content, Callable[[Path], Any]] = {
    "gzip": gzip.open,
    "zstd": zstd.open,
    "xz": lzma.open,
    "bzip2": bz2.open,
}


class _Unpacker:
    """Opens one file, counting what comes out of it against the limit."""

    def __init__(self, source: str, scratch: Path) -> None:
        self.source = source
        self.scratch = scratch
        self.limit = limits.unpacked_bytes(0)
        self.unpacked = 0

    def open(self, path: Path) -> Iterator[File]:
        try:
            self.limit = limits.unpacked_bytes(path.stat().st_size)
            with path.open("rb") as stream:
                if path.is_file():
                    content = _content(stream.read(_PEEK))
                    yield from self._file(
                        File(self.source, self._with_valid_name(path), content), 0
                    )
                else:  # a pipe can be read only once
                    yield from self._member(self.source, stream, 0)
        except OSError as error:
            raise TasteError(f"{self.source}: {error.strerror or error}") from error

    def _with_valid_name(self, path: Path) -> Path:
        """DuckDB takes only paths in UTF-8, so any other gets a link."""
        if printable(path.absolute()) == str(path.absolute()):
            return path
        link = Path(tempfile.mkdtemp(dir=self.scratch), "link")
        link.symlink_to(path.absolute())
        return link

    def _file(self, file: File, depth: int) -> Iterator[File]:
        if file.content not in ("zip", "tar", *_DECOMPRESSORS):
            yield file
            return
        if depth == limits.ARCHIVE_DEPTH:
            raise TasteError(f"{file.source}: archives are nested past the limit of {depth}")
        try:
            if file.content == "zip":
                yield from self._zip(file, depth + 1)
            elif file.content == "tar":
                yield from self._tar(file, depth + 1)
            else:
                with _DECOMPRESSORS[file.content](file.path) as stream:
                    yield from self._member(file.source, stream, depth + 1)
        except _DAMAGE as error:
            raise TasteError(f"{file.source}: cannot be unpacked: {error}") from error

    def _zip(self, file: File, depth: int) -> Iterator[File]:
        with zipfile.ZipFile(file.path) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            declared = sum(member.file_size for member in members)
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                self._check(declared, limits.WORKBOOK_BYTES)
                yield file._replace(content="workbook", unpacked_bytes=declared)
                return
            self._check(self.unpacked + declared, self.limit)
            for member in members:
                if not member.is_dir():
                    with archive.open(member) as stream:
                        yield from self._member(f"{file.source}/{member.filename}", stream, depth)

    def _tar(self, file: File, depth: int) -> Iterator[File]:
        with tarfile.open(file.path) as archive:
            for member in archive:
                if member.isfile() and (stream := archive.extractfile(member)):
                    yield from self._member(
                        f"{file.source}/{printable(member.name)}", stream, depth
                    )

    def _member(self, source: str, stream: IO[bytes], depth: int) -> Iterator[File]:
        chunk = stream.read(_PEEK)
        content = _content(chunk)
        with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as copy:
            while chunk and content != "other":
                self.unpacked += copy.write(chunk)
                self._check(self.unpacked, self.limit)
                # The start of a page is enough to tell what it is.
                is_enough = content == "html" and copy.tell() > limits.MIB
                chunk = b"" if is_enough else stream.read(limits.MIB)
        yield from self._file(File(source, Path(copy.name), content), depth)

    def _check(self, size: int, limit: int) -> None:
        if size > limit:
            raise TasteError(
                f"{self.source}: unpacks to more than the limit of {limit // limits.MIB:,} MiB"
            )
