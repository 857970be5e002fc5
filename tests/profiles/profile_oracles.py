"""The listening model in plain Python, written for clarity and sharing nothing with the product."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from itertools import combinations
from math import log2
from typing import NamedTuple
from zoneinfo import ZoneInfo

MUSIC = ("song", "artist", "album", "genre")
FEATURES = (*MUSIC, "weekday", "time_slot")


class Listen(NamedTuple):
    user: str
    at: datetime | date | None  # in UTC
    song: str
    artist: str
    album: str | None = None
    genre: str | None = None
    weight: int = 1


def local(at, zone):
    if not isinstance(at, datetime):
        return at
    return at.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)).replace(tzinfo=None)


def weekday(when):
    return when and ["mon", "tue", "wed", "thu", "fri", "sat", "sun"][when.weekday()]


def time_slot(when):
    if not isinstance(when, datetime):
        return None
    for opens, closes in [(2, 8), (8, 12), (12, 15), (15, 18), (18, 22)]:
        if time(opens) < when.time() <= time(closes):
            return f"{opens}-{closes}"
    return "22-2"


def counts(listens, zone, feature):
    if feature in MUSIC:
        values = [getattr(listen, feature) for listen in listens]
    else:
        name = weekday if feature == "weekday" else time_slot
        values = [name(local(listen.at, zone)) for listen in listens]
    tally = Counter()
    for value, listen in zip(values, listens, strict=True):
        if value:
            tally[value] += listen.weight
    return tally


def latest(listens, wanted):
    """Expands the rows. Of a moment that does not fit whole, it keeps evenly spaced listens."""
    moments, kept = defaultdict(list), []
    for listen in sorted(
        listens, key=lambda one: (one.song, isinstance(one.at, datetime), one.weight)
    ):
        moment = datetime.fromisoformat(listen.at.isoformat()) if listen.at else datetime.min
        moments[moment] += [listen._replace(weight=1)] * listen.weight
    for at in sorted(moments, reverse=True):
        room = min(wanted - len(kept), len(moments[at]))
        kept += [moments[at][place * len(moments[at]) // room] for place in range(room)]
    return kept


def entropy(tally, feature):
    if len(tally) < 2:
        return 0 if tally else None
    shares = [count / tally.total() for count in tally.values()]
    choices = {"weekday": 7, "time_slot": 6}.get(feature, len(tally))
    return -sum(share * log2(share) for share in shares) / log2(choices)


def top(tally):
    return min(tally, key=lambda value: (-tally[value], value), default=None)


def representative(tally):
    ys = sorted(tally.values())
    if len(ys) < 2:
        return set(tally)
    slope = Fraction(ys[-1] - ys[0], len(ys) - 1)
    above = [y - ys[0] - slope * x for x, y in enumerate(ys)]
    knee = max(range(len(ys)), key=lambda x: abs(above[x]))
    least = ys[knee] if above[knee] > 0 else ys[knee + 1]
    return {value for value, count in tally.items() if count >= least}


def drift(tally, before):
    if not tally or not before:
        return None
    gaps = (
        tally[value] / tally.total() - before[value] / before.total() for value in tally | before
    )
    return sum(map(abs, gaps)) / 2


def shuffled_drifts(days, early_days):
    """The drift for every way to give `early_days` of these tallies to the earlier month."""
    for early in combinations(range(len(days)), early_days):
        before = sum((days[day] for day in early), Counter())
        if (found := drift(sum(days, Counter()) - before, before)) is not None:
            yield found


def months(listens, zone):
    grouped = defaultdict(list)
    for listen in listens:
        if when := local(listen.at, zone):
            grouped[date(when.year, when.month, 1)].append(listen)
    return dict(grouped)


def month_before(month):
    return (month - timedelta(days=1)).replace(day=1)


def days(listens, zone, feature):
    timed = [listen for listen in listens if isinstance(listen.at, datetime)]
    grouped = defaultdict(list)
    for listen in sorted(timed, key=lambda listen: (listen.at, listen.song)):
        if value := getattr(listen, feature):
            grouped[local(listen.at, zone).date()].append(value)
    return list(grouped.values())


def runs(day):
    return {tuple(day[i:j]) for i in range(len(day)) for j in range(i + 1, len(day) + 1)}


def subsequences(day):
    return {picked for size in range(1, len(day) + 1) for picked in combinations(day, size)}


def closed_patterns(days, minsup, parts=runs):
    support = Counter(pattern for day in days for pattern in parts(day))
    frequent = {pattern: count for pattern, count in support.items() if count >= minsup}
    absorbed = {
        part
        for pattern, count in frequent.items()
        for part in parts(pattern)
        if part != pattern and frequent[part] == count
    }
    return {p: count for p, count in frequent.items() if len(p) >= 2 and p not in absorbed}
