"""From a file, archive, folder or data frame to rows in the common columns."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tastedb.ingest.readers.reader import explained, read

__all__ = ["explained", "read"]


def __getattr__(name: str) -> Any:
    # The command line imports `batch` for its flags, and must not wait for DuckDB to load.
    if name not in __all__:
        raise AttributeError(name)
    from tastedb.ingest.readers import reader

    return getattr(reader, name)
