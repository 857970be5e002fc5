"""Tables for people to read. Users' text is never taken for markup or control codes."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from rich import box
from rich.table import Column, Table
from rich.text import Text

from tastedb.present.numbers import Figure
from tastedb.present.terminal.escapes import printable


def plain(value: object, style: str = "") -> Text:
    return Text(printable(_spell(value)), style)


def _spell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.1f}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_spell, value))}]"
    return str(value)


def heading(text: str) -> Text:
    return plain(f"\n{text}", "bold")


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Numbers are set to the right."""
    rows = list(rows)
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, name in enumerate(columns):
        is_number = any(_is_number(row[position]) for row in rows)
        drawn.add_column(plain(name), justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*map(plain, row))
    return drawn


def labelled(facts: Mapping[str, str]) -> Table:
    """An indented line for each fact that is not empty."""
    drawn = Table.grid(Column(width=17, style="dim"), Column(overflow="fold"))
    for label, fact in facts.items():
        if fact:
            drawn.add_row(plain(f"  {label}"), plain(fact))
    return drawn


def _is_number(value: object) -> bool:
    return isinstance(value, Figure | int | float | Decimal) and not isinstance(value, bool)
