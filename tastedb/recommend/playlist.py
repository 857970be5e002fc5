"""A playlist of what a user plays at some time of the week, in the order they tend to play it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from tastedb.domain.errors import TasteError
from tastedb.domain.words import WEEKDAY_NAMES, counted, hours
from tastedb.recommend.moment import Moment
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record, credited, grouped

LONGEST_RUN = 4
"""So that one album, always played through, does not take the whole list."""


def now(subject: Subject) -> Moment:
    return Moment.at(datetime.now(ZoneInfo(subject.timezone)))


def playlist(subject: Subject, moment: Moment, limit: int) -> list[Record]:
    habits = subject.script("recommend/habits", weekday=moment.weekday, time_slot=moment.time_slot)
    if not habits:
        raise TasteError(
            f"A playlist needs dated listens, and user {subject.user_id!r} has none. "
            "Load some with `tastedb load FILE`, then run `tastedb refresh`."
        )
    songs = {song["item_key"]: song for song in habits}
    successors = grouped(subject.script("recommend/successors"), "item_key")
    reasons: dict[int, str] = {}
    for key, song in songs.items():
        if len(reasons) >= limit:
            break
        if key in reasons:
            continue
        reasons[key] = _habit(song, moment)
        for _ in range(LONGEST_RUN - 1):
            steps = [s for s in successors[key] if s["next_key"] in songs]
            if not (step := next((s for s in steps if s["next_key"] not in reasons), None)):
                break
            days = counted(step["support"], "day")
            reasons[step["next_key"]] = f"Followed {credited(songs[key])} on {days}"
            key = step["next_key"]
    return [
        {"position": position}
        | {column: songs[key][column] for column in ("item_id", "item_name", "artist")}
        | {"reason": reason}
        for position, (key, reason) in enumerate(list(reasons.items())[:limit], 1)
    ]


def _habit(song: Record, moment: Moment) -> str:
    in_slot = f", {hours(moment.time_slot)}" if moment.time_slot else ""
    day = WEEKDAY_NAMES[moment.weekday] if moment.weekday else "day"
    if song["days_then"]:
        return f"Played on {counted(song['days_then'], day)}{in_slot}"
    if song["days_in_slot"]:
        return f"Played on {counted(song['days_in_slot'], 'other day')}{in_slot}"
    if song["days_on_weekday"] and moment.weekday:
        return f"Played on {counted(song['days_on_weekday'], day)}"
    return f"Played on {counted(song['days'], 'day')}, at other times"
