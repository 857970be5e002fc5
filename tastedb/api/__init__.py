"""The Python API: `tastedb.open(path)` gives a `Warehouse`."""

from tastedb.api.base import Base


class Warehouse(Base):
    """A warehouse file. Reads see a snapshot; each write replaces the file whole."""
