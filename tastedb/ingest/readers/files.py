"""The plain files in a path, out of any folders and archives."""

import gzip
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal, NamedTuple

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers import limits

Content = Literal["zip", "gzip", "tar", "parquet", "workbook", "text", "other"]

_SIGNATURES: dict[Content, bytes] = {
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "tar": rb"(?s).{257}ustar[\0 ]",
    "parquet": rb"PAR1",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "other": rb"(?is)%PDF|\s*<(!doctype|html|\?xml)|(?!\xff\xfe\0\0).*\0{4}",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_PEEK = 4096
# zipfile raises RuntimeError for a password and for an unknown compression.
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


class File(NamedTuple):
    source: str
    path: Path
    content: Content


def files(path: Path, scratch: Path) -> Iterator[File]:
    """Each file at or under `path`. Members are unpacked into `scratch` under made-up names."""
    if not path.is_dir():
        yield from _Unpacker(str(path), scratch).open(path)
        return
    for inner in files_under(path):
        if not inner.resolve().is_relative_to(scratch.resolve()):
            yield from _Unpacker(str(inner), scratch).open(inner)


def files_under(folder: Path) -> list[Path]:
    """A subfolder that cannot be read is an error, unless it is the system's own."""
    entries = sorted(folder.rglob("*"))
    for inner in filter(os.path.isdir, [folder, *entries]):
        is_own = inner.name.startswith(".") or inner.name == "lost+found"
        if not is_own and not can_list(inner):
            raise TasteError(f"{inner} is a folder that you cannot read.")
    return list(filter(os.path.isfile, entries))


def can_list(folder: Path) -> bool:
    return os.access(folder, os.R_OK | os.X_OK)


def _content(head: bytes) -> Content:
    return next((kind for kind, sign in _SIGNATURES.items() if re.match(sign, head)), "text")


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
                    yield from self._file(File(self.source, path, _content(stream.read(_PEEK))), 0)
                else:  # a pipe can be read only once
                    yield from self._member(self.source, stream, 0)
        except OSError as error:
            raise TasteError(f"{self.source}: {error.strerror or error}") from error

    def _file(self, file: File, depth: int) -> Iterator[File]:
        if file.content not in ("zip", "gzip", "tar"):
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
                with gzip.open(file.path) as stream:
                    yield from self._member(file.source, stream, depth + 1)
        except _DAMAGE as error:
            raise TasteError(f"{file.source}: cannot be unpacked: {error}") from error

    def _zip(self, file: File, depth: int) -> Iterator[File]:
        with zipfile.ZipFile(file.path) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            declared = sum(member.file_size for member in members)
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                self._check(declared, limits.WORKBOOK_BYTES)
                yield file._replace(content="workbook")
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
                    yield from self._member(f"{file.source}/{member.name}", stream, depth)

    def _member(self, source: str, stream: IO[bytes] | gzip.GzipFile, depth: int) -> Iterator[File]:
        chunk = stream.read(_PEEK)
        content = _content(chunk)
        with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as copy:
            while chunk and content != "other":
                self.unpacked += copy.write(chunk)
                self._check(self.unpacked, self.limit)
                chunk = stream.read(limits.MIB)
        yield from self._file(File(source, Path(copy.name), content), depth)

    def _check(self, size: int, limit: int) -> None:
        if size > limit:
            raise TasteError(
                f"{self.source}: unpacks to more than the limit of {limit // limits.MIB:,} MiB"
            )
