"""Names and digests of what is given to `load`, known without parsing it."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from tastedb.ingest.readers.files import files_under


def name_of(source: object) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fsencode(source).decode(errors="replace")
    return type(source).__name__


def digest_of(sources: Sequence[object], *options: object) -> str | None:
    """A digest of the options and of each file's name and bytes; None unless all are files."""
    digest = hashlib.sha256(repr(options).encode())
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            return None
        path = Path(source).expanduser()
        for file in files_under(path) if path.is_dir() else [path]:
            if not file.is_file() or not os.access(file, os.R_OK):
                return None
            digest.update(bytes(file.relative_to(path.parent)))
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
