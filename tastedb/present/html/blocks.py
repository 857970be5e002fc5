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
    """A table cell with up to two quieter lines below its text."""

    text: str
    detail: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Code:
    """A table cell that is a command."""

    text: str


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    """Cells are text, a `numbers.Figure`, a `Name`, a `Code` or a `Bar`."""


@dataclass(frozen=True)
class Tile:
    label: str
    text: str
    detail: str = ""


@dataclass(frozen=True)
class Tiles:
    """A grid of small facts."""

    rows: Sequence[Tile]


@dataclass(frozen=True)
class Notes:
    """A list of sentences, in which backticks mark code."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Plot:
    """Made by the functions of `charts`."""

    traces: list[dict[str, Any]]
    layout: dict[str, Any]
    numbers: Table
    legend: dict[str, str] = field(default_factory=dict)
    """Each series' colour."""
    height: int = 250


@dataclass(frozen=True)
class Paper:
    """Where a paper has the same result, and what it found if the chart does not show that."""

    place: str
    finding: str = ""


@dataclass(frozen=True)
class Card:
    title: str
    body: Plot | Table | Tiles | Notes | None
    """Without a body, the caption says what is missing."""
    caption: str = ""
    paper: Paper | None = None
    source: str = ""
    """The tables of `main` that it is drawn from, separated by commas."""
    is_wide: bool = False
    rest: Table | Tiles | None = None
    """More rows of the body, which the reader may unfold."""
    scope: str = ""
    """If given, it is shown only while the reader has chosen this one of `Page.scopes`."""


@dataclass(frozen=True)
class Answer:
    question: str
    figure: str
    words: str
    """Shown as it is, since a name in it may have backticks."""
    paper: str = ""
    advice: str = ""
    """What to run, where there is no answer yet."""
    scope: str = ""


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
    scopes: dict[str, str] = field(default_factory=dict)
    """The title of each scope that the reader may choose. The page opens with the first."""

    @property
    def has_plots(self) -> bool:
        groups = (cards for part in self.sections for cards in (part.cards, *part.tabs.values()))
        return any(isinstance(card.body, Plot) for cards in groups for card in cards)
