"""Which column holds which field: the usual headers, and what `--map` says."""

import re
from collections.abc import Container, Iterable

from tastedb.domain.errors import UsageError
from tastedb.domain.levels import FINEST_FIRST
from tastedb.ingest.readers.batch import Kind, Options
from tastedb.ingest.readers.table import Table, UnrecognisedError, plain

_USER = "(user|listener|member|customer|account|profile|person)"
_SONG = "(song|track|recording)"
_ITEM = "(item|movie|film|game|book|product)"
_PLAY = "(play|played|listen|listened|listening|stream|streamed|scrobble|scrobbled)"
_WHEN = "(at|on|time|date|datetime|timestamp)"
_UNIT = "(utc|gmt|local|ms|s|iso|unix|epoch)?"
_LIKED = "(liked|loved|added|saved|favou?rited|created)"
_ENDED = f"({_PLAY}?end|ended){_WHEN}{_UNIT}"

# Patterns for plain headers, the surest first. Two columns under one pattern are ambiguous.
_USUAL = {
    "user_id": ("userid", f"{_USER}id|uid", f"{_USER}(name)?"),
    "artist": (
        "artist(name)?",
        "artists(name)?|artistnames",
        f"{_SONG}artists?(name)?",
        "performer|band(name)?|singer",
    ),
    "artist_id": ("artistid|artid",),
    "album": ("album(name|title)?", "release(name|title)?", f"{_SONG}album(name|title)?"),
    "album_id": ("albumid", "releaseid"),
    "album_artist": ("albumartists?(name)?",),
    "song": (f"{_SONG}(name|title)", _SONG),
    "song_id": (f"{_SONG}id|traid",),
    "item": (f"{_ITEM}(name|title)?",),
    "item_id": (f"{_ITEM}id",),
    "genre": ("genres?(name)?", "(artist|track|song|primary|main)genres?", "tags?"),
    "time": (
        f"({_PLAY}{_WHEN}|(date|time){_PLAY}|({_PLAY}?start|started){_WHEN}){_UNIT}",
        "uts|unix(time|timestamp)?|epoch",
        f"(event)?(timestamp|datetime|ts){_UNIT}",
        f"(utc|event|local)?time{_UNIT}",
        f"date{_UNIT}|when",
        _ENDED,
        f"(date)?{_LIKED}{_WHEN}?{_UNIT}",
    ),
    "ms_played": (
        f"(ms|milliseconds){_PLAY}|{_PLAY}(duration|time)?(?<!time)(ms|milliseconds)",
        f"(secs?|seconds){_PLAY}|{_PLAY}(duration|time)?(secs?|seconds)",
    ),
    "timezone": ("(user)?timezone|tz|zone",),
}
_ANY_USUAL = re.compile("|".join(["name|title|id", *map("|".join, _USUAL.values())]))


class NoSuchColumnError(UnrecognisedError, UsageError):
    """`--map` names a column that the table lacks."""


def count_known(cells: Iterable[str], options: Options) -> int:
    """How many of these cells read as headers."""
    mapped = {plain(column) for column in options.map.values() if not column.isdecimal()}
    return sum(bool(_ANY_USUAL.fullmatch(h)) or h in mapped for h in {*map(plain, cells)} if h)


def could_hold(field: str, header: str) -> bool:
    patterns = (*_USUAL.get(field, ()), "name|title" if field == "song" else field)
    return any(re.fullmatch(pattern, plain(header)) for pattern in patterns)


def mapping(table: Table, options: Options) -> dict[str, str]:
    """The column for each field that the table has."""
    found = {field: _named(table, name) for field, name in options.map.items() if name}

    def look_for(field: str, patterns: Iterable[str]) -> None:
        if field in found or field in options.map or not table.has_header:
            return
        free = [name for name in table.names if name not in found.values()]
        for pattern in patterns:
            match [name for name in free if re.fullmatch(pattern, plain(name))]:
                case [name]:
                    found[field] = name
                    return
                case [first, second, *_]:
                    raise UnrecognisedError(
                        table.source,
                        f"both {first!r} and {second!r} could be the {field}; "
                        f"choose with --map {field}=COLUMN (a header, or a position from 1)",
                    )

    for field, patterns in _USUAL.items():
        look_for(field, patterns)
    if options.kind == "users":
        look_for("user_id", ["id"])
        return {field: found[field] for field in ("user_id", "timezone") if field in found}
    # A bare "title" or "name" belongs to whatever has an id and no name, or else is the song.
    unnamed = [level for level in FINEST_FIRST if f"{level}_id" in found and level not in found]
    if "artist" in found and not {"album", "item"}.intersection(unnamed):
        look_for("song", ["title", "name"])
    elif unnamed:
        look_for(unnamed[0], ["title", "name"] if unnamed[0] != "artist" else ["name"])
    elif not finest_level(found):
        look_for("item", ["title"])
    if options.kind == "items" and not any(f"{level}_id" in found for level in FINEST_FIRST):
        if not finest_level(found) and table.has("id") and table.has("name"):
            raise UnrecognisedError(
                table.source,
                "its id and name could be those of artists, albums, songs or items; "
                "say which, as in --map artist_id=id --map artist=name",
            )
        look_for(
            next((f"{level}_id" for level in FINEST_FIRST if level in found), "item_id"), ["id"]
        )
    return found


def kind(table: Table, found: dict[str, str], options: Options) -> Kind:
    """What the rows are, given their fields."""
    if "user_id" in found and options.kind == "users":
        return "users"
    if not (level := finest_level(found)):
        if found.keys() == {"user_id", "timezone"} and options.kind is None:
            return "users"
        wanted, example = "artists, albums, songs or items", "artist"
        if options.kind == "users":
            wanted, example = "users", "user_id"
        raise UnrecognisedError(
            table.source,
            f"no column of {wanted} was recognised",
            f" ({_listed(table)}); name the columns with --map, such as --map {example}=1",
        )
    finest = found.get(level) or found[f"{level}_id"]
    if re.search(r"\.0\b", finest):
        raise UnrecognisedError(
            table.source, "a record holds a list of items", f" in {finest!r}; give each its own"
        )
    is_timed = "time" in found and not re.search(_LIKED, plain(found["time"]))
    if options.kind:
        return options.kind
    if is_music(found) and (is_timed or "ms_played" in found):
        return "listens"
    if options.user or found.keys() & {"user_id", "time"}:
        return "likes"
    if any(field == "genre" or field.endswith("_id") for field in found):
        return "items"
    raise UnrecognisedError(
        table.source,
        "it names no user; say --user ID if these are one person's likes, "
        "or --as items if it is a catalogue",
    )


def query(table: Table, found: dict[str, str]) -> str:
    """A SELECT of the fields, in the terms of `values.Conversion`."""
    columns = dict(found)
    if "ms_played" in found and re.search("(?<!milli)sec", plain(found["ms_played"])):
        columns["seconds_played"] = columns.pop("ms_played")
    if "ms_played" in found and re.fullmatch(_ENDED, plain(found.get("time", ""))):
        unit = "seconds" if "seconds_played" in columns else "ms"
        columns[f"{unit}_before_time"] = found["ms_played"]
    if re.fullmatch("liked|loved|favou?rited", plain(found.get("time", ""))):  # when, or whether
        return (
            "SELECT * REPLACE (if(yes_or_no(time) IS NULL, time, NULL) AS time), "
            "CASE WHEN NOT yes_or_no(time) THEN 'not liked' END AS set_aside "
            f"FROM ({table.scan(columns)})"
        )
    day = table.find("date")
    may_be_clock = re.search("(?<!date)time(?!stamp)", plain(found.get("time", "")))
    if may_be_clock and day and day not in found.values():
        return (
            "SELECT * EXCLUDE (day) REPLACE (with_day(day::VARCHAR, time::VARCHAR) AS time) "
            f"FROM ({table.scan(columns | {'day': day})})"
        )
    return table.scan(columns)


def unread(table: Table, found: dict[str, str], kind: Kind, options: Options) -> list[str]:
    """A note on the columns left over, where one could be the user or the time of play."""
    may_have_times = not table.opening or re.search(r"\d[-/.:]\d\d[-/.:\s]|\d{10}", table.opening)
    wanted = {"user_id": not options.user, "time": may_have_times and options.kind != "likes"}
    missing = [field for field in wanted if wanted[field] and field not in {*found, *options.map}]
    left = [name for name in table.names if name not in found.values()]
    if not (kind in ("likes", "listens") and table.has_header and missing and left):
        return []
    flags = " or ".join(f"--map {field}=COLUMN" for field in missing)
    return [f"Not read: {_quoted(left)}. If one should be, say {flags}."]


def is_music(fields: Iterable[str]) -> bool:
    return any(field.startswith(("song", "album", "artist")) for field in fields)


def has_vague_time(found: dict[str, str]) -> bool:
    """Players call a track's length "Time", and the year of its release "Date"."""
    return bool(re.fullmatch(f"{_PLAY}?time(ms|s)?|date", plain(found.get("time", ""))))


def finest_level(fields: Container[str]) -> str | None:
    return next(
        (level for level in FINEST_FIRST if level in fields or f"{level}_id" in fields), None
    )


def _named(table: Table, column: str) -> str:
    if column.isdecimal() and 1 <= int(column) <= len(table.names):
        return table.names[int(column) - 1]
    # A data frame numbers unnamed columns from 0, and its 0 and 1 would be one column here.
    if column != "0" and (name := table.find(column)):
        return name
    advice = "; positions start from 1" if column == "0" else f" ({_listed(table)})"
    raise NoSuchColumnError(table.source, f"there is no column {column!r}", advice)


def _listed(table: Table) -> str:
    if not table.has_header:
        return f"no known header, and rows of width {len(table.names)}"
    return f"the columns are {_quoted(table.names)}"


def _quoted(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:20])
