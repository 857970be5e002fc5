"""Words for the messages that any layer writes."""

from collections.abc import Sequence

WEEKDAY_NAMES = {
    name[:3].lower(): name
    for name in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(words: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shortened(words: Sequence[str], most: int) -> list[str]:
    """At most `most` entries. If some words are left out, the last entry counts them."""
    if len(words) <= most:
        return list(words)
    return [*words[: most - 1], f"{len(words) - most + 1:,} more"]


def spoken(name: str) -> str:
    """The name of a feature or a column, for running text."""
    return name.replace("_", " ")


def hours(time_slot: str) -> str:
    """A time slot, such as `8-12`, as clock times."""
    return "–".join(f"{int(hour):02}:00" for hour in time_slot.split("-"))
