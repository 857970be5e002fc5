"""How numbers are written, in the terminal and on pages."""

from tastedb.domain.words import counted


class Figure(str):
    """A formatted number, which a table aligns to the right."""


UNKNOWN = Figure("–")


def percent(share: float | None, places: int = 0) -> Figure:
    """A share close to 0 or 1 gets a decimal, so that it is never rounded to none or all."""
    if share is None:
        return UNKNOWN
    if 0 < share < 0.001:
        return Figure("<0.1%")
    if 0.999 < share < 1:
        return Figure(">99.9%")
    is_extreme = 0 < share < 0.01 or 0.99 < share < 1
    return Figure(f"{share:.{max(places, int(is_extreme))}%}")


def decimal(number: float | None, places: int = 2) -> Figure:
    return UNKNOWN if number is None else Figure(f"{number:,.{places}f}")


def whole(number: float | None) -> Figure:
    return decimal(number, 0)


def duration(hours: float) -> Figure:
    minutes = round(60 * hours)
    return Figure(counted(minutes, "minute") if minutes < 120 else counted(round(hours), "hour"))


def span(low: int, high: int | None) -> Figure:
    if high is None:
        return Figure(f"{low:,}+")
    return Figure(f"{low:,}" if low == high else f"{low:,}–{high:,}")
