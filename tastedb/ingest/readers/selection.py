"""What to read from a table, as a service's layout or the table's own headers decide."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from tastedb.ingest.readers.batch import Kind


@dataclass(frozen=True)
class Selection:
    format: str
    kind: Kind
    # Gives the SELECT for `values.Conversion`. It is asked again after the table is rewritten.
    query: Callable[[], str]
    mapping: Mapping[str, str]
    read: Collection[str]  # every column that the query uses
    zone: str = ""  # the documented zone of times that name none
    is_rating: bool = False
    has_vague_time: bool = False  # The header could also be that of lengths or years.
    cells: tuple[str, ...] = ()
