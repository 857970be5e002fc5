"""From a file, archive, folder or data frame to rows in the common columns."""

from tastedb.ingest.readers.opening import explained
from tastedb.ingest.readers.reader import read, read_all

__all__ = ["explained", "read", "read_all"]
