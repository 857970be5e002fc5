"""A table of the user's own: what its rows are, and how to select them."""

import re
from collections.abc import Callable
from functools import partial

from tastedb.ingest.readers import headers
from tastedb.ingest.readers.batch import ATTRIBUTE, Kind, Options
from tastedb.ingest.readers.headers import Columns, finest_level, is_music, matches
from tastedb.ingest.readers.selection import Selection
from tastedb.ingest.readers.table import Table, plain
from tastedb.warehouse import scripts
from tastedb.warehouse.scripts import Sql

ChooseTime = Callable[[list[str]], str | None]


def select(table: Table, options: Options, choose_time: ChooseTime) -> Selection:
    """`choose_time` gives the best of several time columns, if they agree."""
    found = Columns(table, options)
    if options.kind != "items":
        found.look_for("user_id")
    if options.kind != "users":
        found.look_for_items()
    if options.every_column:
        return _with_every_column(found)
    if options.kind == "users" or not finest_level(found):
        return _of_users(found)
    _refuse_nested_items(found)
    found.look_for("genre")
    if options.kind != "items":
        for field in ("liked", "ms_played", "timezone"):
            found.look_for(field)
        found.look_for("time", choose=choose_time)
    kind = options.kind or _kind(found)
    _keep_fields_of(kind, found)
    weighs = _look_for_weight(kind, found)
    day = _day_column(found)
    read = [*found.values(), *filter(None, [day])]
    _refuse_lost_artists(found, table.unread(read))
    if options.kind != "items":
        _refuse_unknown_users(kind, found, table.unread(read))
    return Selection(
        "table",
        kind,
        partial(_query, found, kind, weighs, day),
        dict(found),
        read,
        zone=zone_in(found.get("time", "")),
        is_rating=weighs == "rating",
        has_vague_time="time" not in options.map and matches(headers.VAGUE_TIME, found.get("time")),
    )


def zone_in(header: str) -> str:
    return "UTC" if re.search("(?i)utc|gmt", header) else ""


def _of_users(found: Columns) -> Selection:
    table, kind = found.table, found.options.kind
    found.look_for("timezone")
    details = {f: name for f, name in found.items() if f == "timezone" or f.startswith(ATTRIBUTE)}
    is_of_users = kind == "users" or (kind is None and bool(details))
    if is_of_users and (kind or details.keys() != {"timezone"}):
        found.look_for("user_id", ["id"])
    if not (is_of_users and "user_id" in found):
        wanted, example = "artists, albums, songs or items", "artist"
        if kind == "users":
            wanted, example = "users", "user_id"
        raise table.refusal(
            f"no column of {wanted} was recognised",
            f" ({headers.listed(table)}); name the columns with --map, such as --map {example}=1",
        )
    mapping = {"user_id": found["user_id"], **details}
    return Selection("table", "users", partial(table.scan, mapping), mapping, mapping.values())


def _with_every_column(found: Columns) -> Selection:
    table = found.table
    if "user_id" not in found and not finest_level(found):
        return _of_users(found)
    mapping = {
        f: n for f, n in found.items() if f == "user_id" or finest_level([f]) or is_music([f])
    }
    # A JSON list is one cell, so that its later elements count too.
    names = tuple(dict.fromkeys(re.sub(r"\.0\b.*", "", name) for name in table.unread([])))
    cells = {f"cell_{position}": name for position, name in enumerate(names)}
    query = partial(table.scan, mapping | cells)
    return Selection("table", "likes", query, mapping, table.names, cells=names)


def _refuse_nested_items(found: Columns) -> None:
    level = finest_level(found)
    finest = found.get(f"{level}") or found[f"{level}_id"]
    if re.search(r"\.0\b", finest):
        advice = f" in {finest!r}; give each its own"
        raise found.table.refusal("a record holds a list of items", advice)


def _has_play_times(found: Columns) -> bool:
    time = found.get("time")
    if "ms_played" in found or matches(f"{headers.PLAY_TIME}|{headers.END_TIME}", time):
        return True
    if time is None or matches(headers.LIKED_TIME, time):
        return False
    # Beside an opinion of an artist or album, a bare "timestamp" is that of the opinion.
    weights = [found["weight"]] if "weight" in found else found.table.names
    has_opinion = "liked" in found or any(matches(headers.RATING, name) for name in weights)
    return finest_level(found) == "song" or not has_opinion


def _kind(found: Columns) -> Kind:
    if is_music(found) and _has_play_times(found):
        return "listens"
    if found.options.user or found.keys() & {"user_id", "time", "liked"}:
        return "likes"
    if any(field == "genre" or field.endswith("_id") for field in found):
        return "items"
    raise found.table.refusal(
        "it names no user; say --user ID if these are one person's likes, "
        "or --as items if it is a catalogue"
    )


def _keep_fields_of(kind: Kind, found: Columns) -> None:
    if kind == "likes" and "liked" in found and "time" not in {*found, *found.options.map}:
        found["time"] = found["liked"]  # It may say when, rather than whether.
    if kind != "likes":
        found.pop("liked", None)
    if kind == "items":  # A catalogue's dates are release dates.
        for field in list(found):
            if field.startswith((ATTRIBUTE, "user_id", "time", "ms_played")):
                del found[field]


def _look_for_weight(kind: Kind, found: Columns) -> str:
    """Find the weight, and say what it is: a `count`, a `rating` or another `amount`."""
    table = found.table
    *counts, rating = headers.USUAL["weight"]
    is_timed = found.keys() & {"time", "ms_played"} and (
        kind == "listens" or (is_music(found) and _has_play_times(found))
    )
    if kind == "likes":
        found.look_for("weight", [rating] if is_timed else ())
    elif not is_timed and (kind == "listens" or "genre" in found):
        found.look_for("weight", counts)
    if "weight" not in found:
        unread = [name for name in table.unread(found.values()) if matches("|".join(counts), name)]
        if is_timed and unread and "weight" not in found.options.map:
            table.notes.append(
                f"{unread[0]!r} was not read, since a count beside play times is often a lifetime "
                "total. If it counts each row's own plays, name it with --map weight=COLUMN."
            )
        return ""
    if matches(rating, found["weight"]):
        if kind == "listens":
            reason = f"{found['weight']!r} is a rating, not a count of listens; load it --as likes"
            raise table.refusal(reason)
        return "rating"
    is_count = kind == "listens" or matches(f"{headers.COUNT}|count", found["weight"])
    return "count" if is_count else "amount"


def _day_column(found: Columns) -> str | None:
    """The column with the date, where that of the time may hold only a time of day."""
    day = found.table.find("date")
    may_be_clock = re.search("(?<!date)time(?!stamp)", plain(found.get("time", "")))
    return day if may_be_clock and day not in found.values() else None


def _refuse_lost_artists(found: Columns, unread: list[str]) -> None:
    """By their titles alone, all the songs called "Home" would be one."""
    level = finest_level(found)
    known = {*found, *found.options.map} & {"artist", "artist_id", "album_artist", f"{level}_id"}
    doubtful = [name for name in unread if re.search(headers.ARTIST_WORD, plain(name))]
    if level in ("song", "album") and doubtful and not known:
        raise found.table.refusal(
            "no column of artists was recognised",
            f", but {headers.quoted(doubtful)} could be one; name it with --map artist=COLUMN, "
            "or say --map artist= if there is none",
        )


def _refuse_unknown_users(kind: Kind, found: Columns, unread: list[str]) -> None:
    """Several people's rows must not become one person's, or a catalogue, unnoticed."""
    options = found.options
    if options.user or "user_id" in {*found, *options.map}:
        return
    if doubtful := list(filter(headers.could_name_users, unread)):
        catalogue = ", or --as items if it is a catalogue" if kind == "items" else ""
        raise found.table.refusal(
            "no column of users was recognised",
            f", but {headers.quoted(doubtful)} could be one; name it with --map user_id=COLUMN, "
            f"or say --user ID if these are one person's rows{catalogue}",
        )


def _query(found: Columns, kind: Kind, weighs: str, day: str | None) -> str:
    columns = dict(found)
    if weighs:
        columns[weighs] = columns.pop("weight")
    if "ms_played" in found:
        unit = "seconds" if re.search("(?<!milli)sec", plain(found["ms_played"])) else "ms"
        columns[f"{unit}_played"] = columns.pop("ms_played")
        if matches(headers.END_TIME, found.get("time")):
            columns[f"{unit}_before_time"] = found["ms_played"]
    rows = Sql(found.table.scan(columns | ({"day": day} if day else {})))
    if day:
        rows = Sql(scripts.text("readers/day_and_time", rows=rows))
    if "liked" in found:
        is_also_time = found["liked"] == found.get("time")
        time = Sql("REPLACE (CASE WHEN is_date THEN time END AS time)" if is_also_time else "")
        rows = Sql(scripts.text("readers/liked", rows=rows, time_if_date=time))
    return rows
