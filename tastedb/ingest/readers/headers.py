"""Which column holds which field: the usual headers, and what `--map` says."""

import re
from collections.abc import Callable, Container, Iterable

from tastedb.domain.errors import UsageError
from tastedb.domain.levels import FINEST_FIRST
from tastedb.ingest.readers.batch import ATTRIBUTE, Options
from tastedb.ingest.readers.table import Table, UnrecognisedError, plain

_USER = "(user|listener|member|customer|account|profile|person)"
_SONG = "(song|track|recording)"
_ITEM = "(item|movie|film|game|book|product)"
_PLAY = "(play|played|listen|listened|listening|stream|streamed|scrobble|scrobbled)"
_PERFORMER = "performer|band(name)?|singer"
_PLAYS = "(play|listen|stream|scrobble)"
_WHEN = "(at|on|time|date|datetime|timestamp)"
_UNIT = "(utc|gmt|local|ms|s|iso|unix|epoch)?"
LIKED_TIME = f"(date)?(liked|loved|added|saved|favou?rited|created|rated){_WHEN}?{_UNIT}"
END_TIME = f"({_PLAY}?end|ended){_WHEN}{_UNIT}"
PLAY_TIME = f"({_PLAY}{_WHEN}|(date|time){_PLAY}|({_PLAY}?start|started){_WHEN}){_UNIT}"
# Players call a track's length "Time", and the year of its release "Date".
VAGUE_TIME = f"{_PLAY}?time(ms|s)?|date"
COUNT = f"(user|track|song|artist|total|num|n)?{_PLAYS}(s|count|cnt)|timesplayed|numrepeat"
RATING = "(user|my)?rating|stars"

# Patterns for plain headers, the surest first. Two columns under one pattern are ambiguous.
USUAL = {
    "user_id": ("userid", f"{_USER}id|uid", f"{_USER}(name)?"),
    "artist": (
        "artist(name)?",
        "artists(name)?|artistnames|artist(name)?1",
        f"{_SONG}artists?(name)?",
        _PERFORMER,
    ),
    "artist_id": ("artistid|artid", "artistsid"),
    "album": ("album(name|title)?", "release(name|title)?", f"{_SONG}album(name|title)?"),
    "album_id": ("albumid", "releaseid|albumsid"),
    "album_artist": ("albumartists?(name)?",),
    "song": (f"{_SONG}(name|title)", _SONG),
    "song_id": (f"{_SONG}id|traid", f"{_SONG}sid"),
    "item": (f"{_ITEM}(name|title)?",),
    "item_id": (f"{_ITEM}id",),
    "genre": ("genres?(name)?", "(artist|track|song|primary|main)genres?", "tags?"),
    "liked": ("(is)?(liked|loved|favou?rited)",),
    "time": (
        PLAY_TIME,
        "uts|unix(time|timestamp)?|epoch",
        f"(event)?(timestamp|datetime|ts){_UNIT}",
        f"(utc|event|local)?time{_UNIT}",
        f"date{_UNIT}|when",
        END_TIME,
        LIKED_TIME,
    ),
    "ms_played": (
        f"(ms|milliseconds){_PLAY}|{_PLAY}(duration|time)?(?<!time)(ms|milliseconds)",
        f"(secs?|seconds){_PLAY}|{_PLAY}(duration|time)?(secs?|seconds)",
    ),
    "timezone": ("(user)?timezone|tz|zone",),
    "weight": (COUNT, "count", "weight", RATING),
}
_ANY_USUAL = re.compile("|".join(["name|title|id", *map("|".join, USUAL.values())]))
# Words in the headers of columns that describe music or a play, and so name no user.
_DESCRIBES = re.compile(
    "artist|album|song|track|release|genre|tag|title|label|composer|duration|length|year|month|day"
    "|date|time|hour|seconds|ms$|url|uri$|link|image|picture|mbid|isrc|count|rating|plays|weight"
    "|rank|position|popularity|explicit|bpm|tempo|energy|disc|skip|shuffle|liked|loved|playlist"
    "|platform|source|reason|language|^(uts|ts|row|index|notes?|comments?|type)$"
)
# "Artist" in some of the languages of Europe and Asia, as `plain` spells it.
ARTIST_WORD = "artie?st|kunstler|interpret|wykonawc|sanatc|исполнител|歌手|艺人|藝人|アーティスト"
_NAMES_A_USER = re.compile(f"{_USER}(?!s$)|owner|by$")


class NoSuchColumnError(UnrecognisedError, UsageError):
    """`--map` names a column that the table lacks."""


def count_known(cells: Iterable[str], options: Options) -> int:
    """How many of these cells read as headers."""
    named = (*options.map.values(), *options.attributes)
    mapped = {plain(column) for column in named if not column.isdecimal()}
    return sum(bool(_ANY_USUAL.fullmatch(h)) or h in mapped for h in {*map(plain, cells)} if h)


def matches(pattern: str, header: str | None) -> bool:
    return bool(re.fullmatch(pattern, plain(header or "")))


def could_hold(field: str, header: str) -> bool:
    patterns = (*USUAL.get(field, ()), "name|title" if field == "song" else field)
    return any(matches(pattern, header) for pattern in patterns)


def could_name_users(header: str) -> bool:
    return bool(_NAMES_A_USER.search(plain(header))) or not _DESCRIBES.search(plain(header))


def possible_fields(names: Iterable[str], options: Options) -> set[str]:
    """The fields that some column could hold, however ambiguous. `time` is that of a play."""
    headers = {*map(plain, names)}
    fields = {field for field in USUAL for header in headers if could_hold(field, header)}
    if "artist" not in fields and not any(matches("|".join(USUAL["song"]), h) for h in headers):
        fields.discard("song")  # A bare "name" or "title" could be anything's.
    if all(matches(LIKED_TIME, h) for h in headers if could_hold("time", h)):
        fields.discard("time")
    mapped = options.map.items()
    return fields | {field for field, name in mapped if name.isdecimal() or plain(name) in headers}


def is_music(fields: Iterable[str]) -> bool:
    return any(field.startswith(("song", "album", "artist")) for field in fields)


def finest_level(fields: Container[str]) -> str | None:
    return next(
        (level for level in FINEST_FIRST if level in fields or f"{level}_id" in fields), None
    )


def listed(table: Table) -> str:
    if not table.has_header:
        return f"no known header, and rows of width {len(table.names)}"
    return f"the columns are {quoted(table.names)}"


def quoted(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:20])


class Columns(dict[str, str]):
    """The column of each field found so far. It starts with those that the options name."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table = table
        self.options = options
        for field, name in options.map.items():
            if name:
                self[field] = self._named(name) or self._missing(name)
        for name in options.attributes:
            if column := self._named(name):
                self[ATTRIBUTE + (column if name.isdecimal() else name)] = column

    def look_for(
        self,
        field: str,
        patterns: Iterable[str] = (),
        choose: Callable[[list[str]], str | None] = lambda names: None,
    ) -> None:
        """Take the column with the surest header. `choose` may pick one of several as sure."""
        if field in self or field in self.options.map or not self.table.has_header:
            return
        may_share = field in ("user_id", "timezone")
        taken = {n for own, n in self.items() if not (may_share and own.startswith(ATTRIBUTE))}
        free = [name for name in self.table.names if name not in taken]
        for pattern in patterns or USUAL[field]:
            if any(matches(pattern, name) for name in free):
                # Beside a `band`, an `artist` may be the whole act or one of its members.
                rivals = f"{pattern}|{_PERFORMER}" if field == "artist" else pattern
                names = [name for name in free if matches(rivals, name)]
                if not (name := names[0] if len(names) == 1 else choose(names)):
                    raise self.table.refusal(
                        f"both {names[0]!r} and {names[1]!r} could be the {field}; "
                        f"choose with --map {field}=COLUMN (a header, or a position from 1)"
                    )
                self[field] = name
                return

    def look_for_items(self) -> None:
        for level in reversed(FINEST_FIRST):
            self.look_for(level)
            self.look_for(f"{level}_id")
        self.look_for("album_artist")
        # A bare "title" or "name" belongs to whatever has an id and no name, or else is the song.
        unnamed = [level for level in FINEST_FIRST if f"{level}_id" in self and level not in self]
        if "artist" in self and not {"album", "item"}.intersection(unnamed):
            self.look_for("song", ["title", "name"])
        elif unnamed:
            self.look_for(unnamed[0], ["title", "name"] if unnamed[0] != "artist" else ["name"])
        elif not finest_level(self):
            self.look_for("item", ["title"])
        if self.options.kind == "items" and not any(f"{x}_id" in self for x in FINEST_FIRST):
            if not finest_level(self) and self.table.has("id") and self.table.has("name"):
                raise self.table.refusal(
                    "its id and name could be those of artists, albums, songs or items; "
                    "say which, as in --map artist_id=id --map artist=name",
                    must_load=True,
                )
            self.look_for(f"{finest_level(self) or 'item'}_id", ["id"])

    def _named(self, column: str) -> str | None:
        if column.isdecimal() and 1 <= int(column) <= len(self.table.names):
            return self.table.names[int(column) - 1]
        # A data frame numbers unnamed columns from 0, and its 0 and 1 would be one column here.
        return None if column == "0" else self.table.find(column)

    def _missing(self, column: str) -> str:
        advice = "; positions start from 1" if column == "0" else f" ({listed(self.table)})"
        reason = f"there is no column {column!r}"
        raise NoSuchColumnError(self.table.source, reason, advice, self.table.names)
