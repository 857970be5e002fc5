"""What `read` takes and what it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["likes", "listens", "items", "users"]
DateOrder = Literal["dmy", "mdy", "ymd"]

# The common columns that `Options.map` can fill.
FIELDS = (
    "user_id",
    "artist",
    "artist_id",
    "album",
    "album_id",
    "album_artist",
    "song",
    "song_id",
    "item",
    "item_id",
    "genre",
    "time",
    "ms_played",
    "timezone",
)


@dataclass(frozen=True)
class Options:
    """What the user says about a source. `None` leaves the choice to the content."""

    # What the rows are. By default, listens if they have play times, else likes.
    kind: Kind | None = None
    # FIELD=COLUMN, where COLUMN is a header or a position from 1. An empty COLUMN drops the field.
    map: Mapping[str, str] = field(default_factory=dict)
    # Whose rows these are, for a source without a user column.
    user: str | None = None
    # The zone of times that name none, such as Europe/Rome. By default, UTC.
    timezone: str | None = None
    # How to read a date such as 03/04/2021: dmy, mdy or ymd.
    date_order: DateOrder | None = None
    # The encoding of a text file, such as cp1252 or shift_jis.
    encoding: str | None = None
    # The character between the columns of a text file; "tab" for a tab.
    separator: str | None = None
    # The one sheet of a workbook to read.
    sheet: str | None = None
    # Whether a table has a header row.
    header: bool | None = None


@dataclass(frozen=True)
class Batch:
    """Rows of one kind in the common columns, valid until the next batch is asked for.

    `relation` names a temporary table or view that has only the columns its source has:

    - `FIELDS` other than `time` and `ms_played`: untrimmed text; ids keep the source's type
    - `time` TIMESTAMP: in UTC, the start of a play or the moment of a like
    - `has_time_of_day` BOOLEAN: absent when every time has one
    - `ms_played` BIGINT, `is_skipped` BOOLEAN, `is_private` BOOLEAN
    - `set_aside` VARCHAR: why the row is not music, else null
    - `row_number` BIGINT: the row's place among those read, from 1

    Text files are parsed into a table beforehand, so a second scan is cheap. Parquet and data
    frames are views: scan them inside `readers.explained(batch.source)`.
    """

    source: str  # the file, then any member: "export.zip/listens/2024/2.jsonl"
    format: str  # "spotify_extended", "lastfm", ...; "table" for any table of the user's own
    kind: Kind
    relation: str
    columns: tuple[str, ...]
    mapping: Mapping[str, str] = field(default_factory=dict)  # field -> the source's column
    notes: tuple[str, ...] = ()  # what was assumed, in plain words


@dataclass(frozen=True)
class PassedOver:
    """A file or sheet that holds no music."""

    source: str
    reason: str
