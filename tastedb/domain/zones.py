"""Named time zones."""

import zoneinfo
from functools import cache


def named_zone(text: str) -> str | None:
    """The zone's own spelling, whatever the case of `text`; None if there is no such zone."""
    return text if text == "UTC" else _zones().get(text.lower())


@cache
def _zones() -> dict[str, str]:
    # `localtime` is the machine's link to its own zone, which DuckDB does not know.
    return {zone.lower(): zone for zone in zoneinfo.available_timezones() - {"localtime"}}
