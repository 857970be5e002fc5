"""How dates are written on pages. Each function takes ISO text, as records hold it."""

from datetime import datetime


def month(iso: str) -> str:
    return f"{datetime.fromisoformat(iso):%b %Y}"


def day(iso: str) -> str:
    return f"{datetime.fromisoformat(iso).day} {month(iso)}"


def minute(iso: str) -> str:
    return f"{day(iso)}, {datetime.fromisoformat(iso):%H:%M}"
