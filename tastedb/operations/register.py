"""A list, in a hidden file beside the warehouse, of the places that hold a copy of its tables.

It is not in the warehouse, so that an export or a publish need not write to that.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from tastedb.warehouse.files import confine, replacing
from tastedb.warehouse.scratch import locked
from tastedb.warehouse.store import Store


@dataclass(frozen=True)
class Register:
    store: Store
    name: Literal["exports", "targets"]

    def places(self) -> list[str]:
        file = self.store.beside(self.name)
        return json.loads(file.read_text("utf-8")) if os.access(file, os.R_OK) else []

    def add(self, place: str) -> None:
        if place not in self.places():
            with suppress(OSError):  # whoever may only read the warehouse may still copy it
                self._change(lambda places: [*places, place])

    def remove(self, unwanted: list[str]) -> None:
        if unwanted:
            self._change(lambda places: [place for place in places if place not in unwanted])

    def _change(self, changed: Callable[[list[str]], list[str]]) -> None:
        with locked(self.store.path.parent), replacing(self.store.beside(self.name)) as [draft]:
            draft.write_text(json.dumps(sorted(set(changed(self.places())))), "utf-8")
            confine(self.store.path, draft)
