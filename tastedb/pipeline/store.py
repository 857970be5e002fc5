"""A store whose warehouse has the graph's tables from its first write on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from tastedb.pipeline.graph import graph
from tastedb.pipeline.schema import Schema
from tastedb.warehouse.store import Draft, Store


class _Store(Store):
    @contextmanager
    def write(self) -> Iterator[Draft]:
        with super().write() as draft:
            if draft.is_new:
                Schema(draft.db, graph()).update()
            yield draft


def open_store(path: str | os.PathLike[str]) -> Store:
    return _Store(path)
