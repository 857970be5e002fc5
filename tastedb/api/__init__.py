"""The Python API: `tastedb.open(path)` gives a `Warehouse`."""

import pkgutil
from importlib import import_module

from tastedb.api.base import Base

for module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")


class Warehouse(*Base.__subclasses__(), Base):  # type: ignore[misc]
    """A warehouse file. Reads see a snapshot; each write replaces the file whole."""
