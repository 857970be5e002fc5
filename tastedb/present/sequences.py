"""A frequent sequence as one line of text."""

from itertools import groupby

from tastedb.domain.words import shortened
from tastedb.warehouse.records import Record


def chain(pattern: Record) -> str:
    steps = groupby(zip(pattern["value_ids"], pattern["sequence"], strict=True))
    runs = [(name, len(list(run))) for (_, name), run in steps]
    names = [name if times == 1 else f"{name} ×{times}" for name, times in runs]
    return " → ".join(shortened(names, 6))
