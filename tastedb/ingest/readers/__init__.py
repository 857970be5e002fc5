"""From a file, archive, folder or data frame to rows in the common columns."""

from tastedb.ingest.readers.reader import explained, read

__all__ = ["explained", "read"]
