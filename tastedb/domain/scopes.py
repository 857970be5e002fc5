"""A scope is a named SELECT that says which set of items stands for each user."""

import re
from dataclasses import dataclass
from pathlib import Path

DECLARATIONS = Path(__file__).parent.parent / "sql/scopes/built_in.sql"


@dataclass(frozen=True)
class Scope:
    name: str
    query: str
    level: str = "item"
    kind: str = "own"
    """liked, streamed, window (streamed in the last so many days), or own: defined by a user."""
    title: str = ""
    """In running text, such as `liked artists`."""

    def __post_init__(self) -> None:
        usual = (
            f"{self.noun}s in {self.name}" if self.kind == "own" else self.name.replace("_", " ")
        )
        object.__setattr__(self, "title", self.title or usual)

    @property
    def noun(self) -> str:
        """What one of its items is called."""
        return self.level

    @property
    def is_window(self) -> bool:
        return self.kind == "window"

    @property
    def is_embedded_by_default(self) -> bool:
        """Songs and albums are many, so they get representative fingerprints only on request."""
        return self.level not in ("song", "album")


def _built_in() -> dict[str, Scope]:
    scopes = [
        Scope(query=statement, **dict(re.findall(r"(?m)^-- (\w+): (.*)", statement)))
        for statement in DECLARATIONS.read_text("utf-8").split(";\n")[:-1]
    ]
    return {scope.name: scope for scope in scopes}


BUILT_IN = _built_in()
