"""Passes calls and their results between machines, through a folder that they share.

Large arrays are written once and mapped by whoever reads them, so the workers on one machine
share a single copy of an index.
"""

import pickle
import pkgutil
import tempfile
from pathlib import Path
from typing import IO, Any

import numpy as np
from numba.core.dispatcher import Dispatcher

SMALLEST_MAPPED_BYTES = 1 << 16


def pack(value: object, folder: Path, kept: Path | None = None) -> Path:
    """Arrays unpacked from the folder `kept` are not written again, so never change one."""
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".pickle", delete=False) as file:
        _Packer(file, folder, kept).dump(value)
    return Path(file.name)


def unpack(path: Path) -> Any:
    return pickle.loads(path.read_bytes())


class _Packer(pickle.Pickler):
    def __init__(self, file: IO[bytes], folder: Path, kept: Path | None) -> None:
        super().__init__(file)
        self.folder, self.kept = folder, kept

    def reducer_override(self, value: Any) -> Any:
        # numba would send a kernel's code, and the copy would be compiled anew.
        if isinstance(value, Dispatcher):
            return pkgutil.resolve_name, (f"{value.py_func.__module__}:{value.py_func.__name__}",)
        if type(value) is np.ndarray and value.nbytes >= SMALLEST_MAPPED_BYTES:
            return _mapped, (self._file_of(value),)
        return NotImplemented

    def _file_of(self, array: Any) -> str:
        # The base of a view is the whole array, and only the whole array's base is the mapping.
        source = getattr(array.base, "filename", None)
        if source and Path(source).parent == self.kept:
            return str(source)
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".npy", delete=False) as file:
            np.save(file.file, array)
        return file.name


def _mapped(path: str) -> Any:
    # Copy-on-write, since to numba a read-only array is another type.
    return np.asarray(np.load(path, mmap_mode="c"))
