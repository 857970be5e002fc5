"""Names and digests of what is given to `load`, known without parsing it."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path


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
        files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
        for file in files:
            if not file.is_file() or not os.access(file, os.R_OK):
                return None
            digest.update(bytes(file.relative_to(path.parent)))
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
