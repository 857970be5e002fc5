"""A frequent sequence as one line of text."""

from itertools import groupby

from tastedb.domain.words import shortened
from tastedb.warehouse.records import Record


def chain(pattern: Record, most: int = 6) -> str:
    """Repeats are counted. An artist is named for each song or album, or once if it is the same."""
    artists = set(pattern["artists"])
    common = artists.pop() if len(artists) == 1 else None
    steps = zip(pattern["value_ids"], pattern["sequence"], pattern["artists"], strict=True)
    names = []
    for (_, name, artist), run in groupby(steps):
        credit = f" by {artist}" if artist and not common else ""
        times = len(list(run))
        names.append(f"{name}{credit}{f' ×{times}' if times > 1 else ''}")
    return " → ".join(shortened(names, most)) + (f", by {common}" if common else "")
