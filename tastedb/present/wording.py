"""Numbers and the warehouse's own terms, as a page spells them."""

from collections.abc import Sequence

METHODS = {
    "all": "All",
    "minimum": "Smallest",
    "greedy": "Greedy",
    "random": "Random",
    "kmedoids": "K-medoids",
    "coverage": "Coverage",
    "random_best_k": "Random, at its best k",
    "unique": "Unique",
}
WEEKDAYS = {
    name[:3].lower(): name
    for name in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
}
UNKNOWN = "–"


class Figure(str):
    """A spelled number, which a table sets to the right."""


def percent(share: float | None) -> Figure:
    """Rounding never makes some into none, or most into all."""
    if share is None:
        return Figure(UNKNOWN)
    if 0 < share < 0.001:
        return Figure("<0.1%")
    if 0.999 < share < 1:
        return Figure(">99.9%")
    return Figure(f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}")


def whole(number: float | None) -> Figure:
    return Figure(UNKNOWN if number is None else f"{number:,.0f}")


def decimal(number: float | None, places: int = 2) -> Figure:
    return Figure(UNKNOWN if number is None else f"{number:,.{places}f}")


def span(low: int, high: int | None) -> Figure:
    if high is None:
        return Figure(f"{low:,}+")
    return Figure(f"{low:,}" if low == high else f"{low:,}–{high:,}")


def noun_of(scope: str) -> str:
    """What a scope holds: `artist` for `liked_artists`."""
    return scope.split("_")[1].removesuffix("s")


def spoken(name: str) -> str:
    """A scope or a feature in words."""
    return name.replace("artists_", "artists, last ").replace("_", " ")


def hours(time_slot: str) -> str:
    return "–".join(f"{int(hour):02}:00" for hour in time_slot.split("-"))


def listing(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
