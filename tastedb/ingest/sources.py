"""What is given to `load`, as far as it is known without parsing: options, names and digests."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from tastedb.domain.errors import UsageError
from tastedb.domain.names import user_id_of
from tastedb.ingest.readers.batch import Options
from tastedb.ingest.readers.files import files_under


def options_of(
    map: Mapping[str, str | int] | None = None,
    user: str | int | None = None,
    attributes: str | Iterable[str | int] | None = None,
    **others: Any,
) -> Options:
    """From the keywords of `Warehouse.load`."""
    if user is not None and not (user := user_id_of(str(user))):
        raise UsageError("--user cannot be blank.")
    columns = {field: str(column) for field, column in sorted((map or {}).items())}
    named = [attributes] if isinstance(attributes, str) else attributes or ()
    distinct = {str(name).strip().lower(): str(name).strip() for name in named}
    if "" in distinct:
        raise UsageError("--attribute cannot be blank.")
    return Options(map=columns, user=user, attributes=tuple(sorted(distinct.values())), **others)


def name_of(source: object) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fsencode(source).decode(errors="replace")
    return type(source).__name__


def path_of(batch_source: str) -> str | None:
    """The file on disk that a batch came from, which for a member or sheet is its container."""
    named = Path(batch_source)
    found = (path for path in (named, *named.parents) if path.is_file())
    return next((name_of(path.resolve()) for path in found), None)


def contents_of(sources: Sequence[object]) -> bytes | None:
    """Each file's name, and a digest of its bytes. None unless all the sources are files."""
    parts: list[bytes] = []
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            return None
        path = Path(source).expanduser()
        for file in files_under(path) if path.is_dir() else [path]:
            if not file.is_file() or not os.access(file, os.R_OK):
                return None
            with file.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").digest()
            parts += bytes(file.relative_to(path.parent)), digest
    return b"".join(parts)


def digest_of(contents: bytes, options: str, replace: bool) -> str:
    return hashlib.sha256(f"({options}, {replace})".encode() + contents).hexdigest()


def former_digests(contents: bytes, options: Options) -> Iterator[str]:
    """The digests that format 1 gave these files, with or without the options that correct them."""
    known = {field: name for field, name in options.map.items() if field not in ("weight", "liked")}
    unnamed = {field: name for field, name in known.items() if field != "user_id"}
    for columns, user, encoding, replace in product(
        (known, unnamed), {options.user, None}, {options.encoding, None}, (False, True)
    ):
        former = (
            f"Options(kind={options.kind!r}, map={columns!r}, user={user!r}, "
            f"timezone={options.timezone!r}, date_order={options.date_order!r}, "
            f"encoding={encoding!r}, separator={options.separator!r}, sheet={options.sheet!r}, "
            f"header={options.header!r})"
        )
        yield digest_of(contents, former, replace)
