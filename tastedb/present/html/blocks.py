"""What a page is made of. All text is plain: the template and the charts escape it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Bar:
    """A table cell with a bar, whose length is from 0 to 1."""

    length: float
    label: str


@dataclass(frozen=True)
class Name:
    """A table cell with a second, quieter line."""

    text: str
    detail: str | None


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    """Cells are text, a `numbers.Figure`, a `Name` or a `Bar`."""


@dataclass(frozen=True)
class Plot:
    """Made by the functions of `charts`."""

    traces: list[dict[str, Any]]
    layout: dict[str, Any]
    numbers: Table
    legend: dict[str, str] = field(default_factory=dict)
    """Each series' colour."""
    height: int = 250
    min_width: int = 0
    """On a narrower screen the chart scrolls sideways."""


@dataclass(frozen=True)
class Paper:
    """Where a paper has the same result, and what it found if the chart does not show that."""

    place: str
    finding: str = ""


@dataclass(frozen=True)
class Card:
    title: str
    body: Plot | Table | None
    """Without a body, the caption says what is missing."""
    caption: str = ""
    paper: Paper | None = None
    source: str = ""
    """The table of `main` that it is drawn from."""
    is_wide: bool = False
    rest: Table | None = None
    """More rows of the body, which the reader may unfold."""


@dataclass(frozen=True)
class Answer:
    question: str
    figure: str
    words: str
    """Shown as it is, since a name in it may have backticks."""
    paper: str = ""
    advice: str = ""
    """What to run, where there is no answer yet."""


@dataclass(frozen=True)
class Section:
    title: str
    intro: str
    cards: Sequence[Card] = ()
    tabs: dict[str, list[Card]] = field(default_factory=dict)
    """Sets of cards that are shown one at a time, before the others."""

    @property
    def is_empty(self) -> bool:
        return not self.cards and not self.tabs


@dataclass(frozen=True)
class Page:
    title: str
    intro: str
    sections: Sequence[Section]
    answers: Sequence[Answer] = ()
    warning: str = ""
    footnotes: Sequence[str] = ()
