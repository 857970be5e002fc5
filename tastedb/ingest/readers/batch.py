"""What `read` takes and what it gives."""

from collections.abc import Mapping, Sequence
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
    "weight",
    "liked",
)
# The start of the name of a batch's column for a user attribute, as in `attribute:country`.
ATTRIBUTE = "attribute:"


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
    # The character between the columns of a text file; also "tab" or "space".
    separator: str | None = None
    # The one sheet of a workbook to read.
    sheet: str | None = None
    # Whether a table has a header row.
    header: bool | None = None
    # The columns, by header or position, that describe the row's user.
    attributes: Sequence[str] = ()
    # Whether rows that name no user are refused, rather than given to the default user.
    require_user: bool = False
    # Whether to read a table for checking: its users and items, and every column as text.
    every_column: bool = False


@dataclass(frozen=True)
class Batch:
    """Rows of one kind in the common columns, valid until the next batch is asked for.

    `relation` names a temporary table or view that has only the columns its source has:

    - the users, music, genres and zones of `FIELDS`: untrimmed text; ids keep the source's type
    - `time` TIMESTAMP: in UTC, the start of a play or the moment of a like
    - `has_time_of_day` BOOLEAN: absent when every time has one
    - `ms_played` BIGINT, `is_skipped` BOOLEAN, `is_private` BOOLEAN
    - `former_time` TIMESTAMP: the start that release 0.1.0 gave the play, where that differs
    - `weight` DOUBLE: for listens a whole count; else not negative, unless `is_rating`
    - `is_liked` BOOLEAN: false for a no, which ends a like; never null
    - `attribute:NAME` VARCHAR: untrimmed, for each of `Options.attributes` that the table has
    - `cell_0`, `cell_1`, ... VARCHAR: the columns in `cells`, under `Options.every_column`
    - `set_aside` VARCHAR: why the row does not count, else null. A podcast or audiobook has its
      show as `artist` and its episode as `song`, so that other files' rows can be matched to it.
    - `row_number` BIGINT: the row's place among those read, from 1; only where rows were parsed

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
    unread: tuple[str, ...] = ()  # the source's other columns; to show, never to store
    is_file: bool = True  # not a data frame or a stream
    is_rating: bool = False
    cells: tuple[str, ...] = ()


@dataclass(frozen=True)
class PassedOver:
    """A file or sheet that holds no music."""

    source: str
    reason: str
