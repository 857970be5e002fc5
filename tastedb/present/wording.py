"""Numbers and the warehouse's own terms, as a page spells them."""

from tastedb.domain.words import WEEKDAY_NAMES as WEEKDAYS  # noqa: F401
from tastedb.domain.words import hours, listing  # noqa: F401
from tastedb.present.numbers import Figure, decimal, percent, span, whole  # noqa: F401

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


def noun_of(scope: str) -> str:
    """What a scope holds: `artist` for `liked_artists`."""
    return scope.split("_")[1].removesuffix("s")


def spoken(name: str) -> str:
    """A scope or a feature in words."""
    return name.replace("artists_", "artists, last ").replace("_", " ")
