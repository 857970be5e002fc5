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


def pack(value: object, folder: Path) -> Path:
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".pickle", delete=False) as file:
        _Packer(file, folder).dump(value)
    return Path(file.name)


def unpack(path: Path) -> Any:
    return pickle.loads(path.read_bytes())


class _Packer(pickle.Pickler):
    def __init__(self, file: IO[bytes], folder: Path) -> None:
        super().__init__(file)
        self.folder = folder

    def reducer_override(self, value: Any) -> Any:
        # numba would send a kernel's code, and the copy would be compiled anew.
        if isinstance(value, Dispatcher):
            return pkgutil.resolve_name, (f"{value.py_func.__module__}:{value.py_func.__name__}",)
        if type(value) is np.ndarray and value.nbytes >= SMALLEST_MAPPED_BYTES:
            with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".npy", delete=False) as file:
                np.save(file, value)
            return _mapped, (file.name,)
        return NotImplemented


def _mapped(path: str) -> Any:
    # Copy-on-write, since to numba a read-only array is another type.
    return np.asarray(np.load(path, mmap_mode="c"))
