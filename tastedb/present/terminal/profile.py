"""One user's Personal Listening Data Model, whole as data and in brief for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

from tastedb.domain import settings
from tastedb.domain.features import FEATURES, MUSIC, TIME_SLOTS, WEEKDAYS
from tastedb.domain.words import counted
from tastedb.present.terminal.widgets import Count, heading, plain, table
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, grouped, records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from rich.console import RenderableType

SHOWN_VALUES, SHOWN_MONTHS, BAR_WIDTH = 5, 6, 16
NOTABLE_GAP = 0.05  # in entropy, between a segment and the crowd


def describe(db: DuckDBPyConnection, user_id: str) -> Record:
    """The whole model, ready for JSON. It is empty for a user without a profile."""

    def own(name: str, rest: str = "") -> list[Record]:
        return records(
            db, f"SELECT * EXCLUDE (user_id) FROM main.{name} WHERE user_id = {who} {rest}"
        )

    who = literal(user_id)
    if not (profiles := own("profiles")):
        return {}
    by_listens = "ORDER BY listens DESC, value_id"
    monthly_sets = grouped(own("monthly_supports", f"AND is_representative {by_listens}"), "month")
    [user] = own("users")
    model = profiles[0] | {
        "timezone": user["timezone"] or settings.read(db)["timezone"],
        "supports": _by_feature(own("supports", by_listens), FEATURES),
        "frequent_sequences": _by_feature(
            own("frequent_sequences", "ORDER BY support DESC, len(value_ids) DESC, value_ids"),
            MUSIC,
        ),
        "sequence_thresholds": own("sequence_thresholds", "ORDER BY feature"),
        "months": [
            month | {"representative": _by_feature(monthly_sets[month["month"]], MUSIC)}
            for month in own("monthly_profiles", "ORDER BY month")
        ],
        "segments": records(db, "FROM main.segments ORDER BY segment"),
    }
    return model | {"notes": list(_notes(model, has_own_zone=bool(user["timezone"])))}


def _by_feature(rows: Iterable[Record], features: Sequence[str]) -> dict[str, list[Record]]:
    groups = grouped(rows, "feature")
    return {feature: groups[feature] for feature in features}


def _notes(model: Record, *, has_own_zone: bool) -> Iterator[str]:
    if model["segment"] is None:
        yield "A segment needs a crowd: load other people's listens to see who listens alike."
    if unknown := [f"{feature}s" for feature in MUSIC if not model["supports"][feature]]:
        yield (
            f"These listens name no {' or '.join(unknown)}. "
            "`tastedb load FILE --as items` adds them from a table of songs."
        )
    if not model["supports"]["weekday"]:
        yield "These listens have no dates, which weekdays, time slots, sequences and months need."
    elif not model["supports"]["time_slot"]:
        yield "These listens have no time of day, which time slots and sequences need."
    elif not has_own_zone and model["timezone"] == "UTC":
        yield (
            "Days and hours are in UTC, as this user's time zone is unknown. "
            "`tastedb set timezone ZONE` or `tastedb load FILE --as users` gives one."
        )
    for used in model["sequence_thresholds"]:
        if used["is_raised"]:
            yield (
                f"There are too many {used['feature']} sequences to list, so only those heard on "
                f"at least {used['minsup']:,} days are kept."
            )


def render(model: Record) -> Iterator[RenderableType]:
    if not model:
        return
    yield heading("Listening profile")
    span = f" on {counted(model['days'], 'day')}, from {model['first_day']} to {model['last_day']}"
    yield plain(f"{counted(model['listens'], 'listen')}{span if model['days'] else ''}.")
    if model["segment"]:
        yield plain(_segment(model))
    for title, columns, rows in (
        (
            "Indicators (entropy: 0 always the same, 1 all equally)",
            ("feature", "distinct", "entropy", "top", "share"),
            _indicators(model),
        ),
        ("Representative sets", ("feature", "size", "share", "values"), _sets(model)),
        (
            f"When ({model['timezone']})",
            ("weekday", "share", "", "time slot", "share", ""),
            _habits(model),
        ),
        ("Most frequent sequences", ("feature", "found", "days", "best"), _sequences(model)),
        (
            "Latest months (drift: listening that moved to other artists)",
            ("month", "listens", "artists", "drift", "top artist"),
            _months(model),
        ),
    ):
        if listed := list(rows):
            yield heading(title)
            yield table(columns, listed)
    if model["notes"]:
        yield plain("\n" + "\n".join(model["notes"]), "dim")


class Percent(Decimal):
    """A share that a table sets as a number."""

    def __str__(self) -> str:
        return "<1%" if 0 < self < 0.005 else f"{float(self):.0%}"


def _segment(model: Record) -> str:
    segments = model["segments"]
    own = segments[model["segment"] - 1]
    traits: dict[str, list[str]] = {"steadier": [], "more varied": []}
    for feature in FEATURES:
        column = f"{feature}_entropy"
        if own[column] is not None:
            sizes = [(s[column], s["users"]) for s in segments if s[column] is not None]
            gap = own[column] - sum(mean * n for mean, n in sizes) / sum(n for _, n in sizes)
            if abs(gap) >= NOTABLE_GAP:
                traits["steadier" if gap < 0 else "more varied"].append(f"{_spoken(feature)}s")
    words = "; ".join(f"{trait} in {', '.join(of)}" for trait, of in traits.items() if of)
    return (
        f"Segment {own['segment']} of {len(segments)}, with {own['share']:.0%} of listeners: "
        f"{words or 'close to the average in everything'}."
    )


def _indicators(model: Record) -> Iterator[Sequence[object]]:
    for feature, values in model["supports"].items():
        if values:
            entropy, top = Decimal(f"{model[f'{feature}_entropy']:.2f}"), values[0]
            yield (
                _spoken(feature),
                Count(len(values)),
                entropy,
                _credited(top),
                Percent(top["support"]),
            )


def _sets(model: Record) -> Iterator[Sequence[object]]:
    for feature in MUSIC:
        if kept := [value for value in model["supports"][feature] if value["is_representative"]]:
            share = Percent(sum(value["support"] for value in kept))
            yield feature, Count(len(kept)), share, _first([value["value"] for value in kept], ", ")


def _habits(model: Record) -> Iterator[Sequence[object]]:
    def bars(feature: str, values: Sequence[str]) -> list[tuple[object, ...]]:
        shares = {value["value"]: value["support"] for value in model["supports"][feature]}
        scale = BAR_WIDTH / max(shares.values(), default=1)
        filled = (dict.fromkeys(values, 0) | shares).items() if shares else ()
        return [(value, Percent(share), "▇" * round(share * scale)) for value, share in filled]

    sides = bars("weekday", WEEKDAYS), bars("time_slot", TIME_SLOTS)
    return (days + slots for days, slots in zip_longest(*sides, fillvalue=("", "", "")))


def _sequences(model: Record) -> Iterator[Sequence[object]]:
    for feature, patterns in model["frequent_sequences"].items():
        if patterns:
            # That one artist or genre follows itself is no news.
            best = max(patterns, key=lambda pattern: len(set(pattern["value_ids"])) > 1)
            steps = groupby(zip(best["value_ids"], best["sequence"], strict=True))
            runs = [(name, len(list(run))) for (_, name), run in steps]
            names = [name if times == 1 else f"{name} ×{times}" for name, times in runs]
            yield feature, Count(len(patterns)), Count(best["support"]), _first(names, " → ")


def _months(model: Record) -> Iterator[Sequence[object]]:
    for month in model["months"][-SHOWN_MONTHS:]:
        drift = None if month["artist_drift"] is None else Percent(month["artist_drift"])
        counts = Count(month["listens"]), Count(month["artists"])
        yield month["month"][:7], *counts, drift, month["top_artist"]


def _spoken(feature: str) -> str:
    return feature.replace("_", " ")


def _credited(value: Record) -> str:
    return f"{value['value']} ({value['artist']})" if value["artist"] else value["value"]


def _first(names: Sequence[str], between: str) -> str:
    rest = len(names) - SHOWN_VALUES
    return between.join([*names[:SHOWN_VALUES], *([f"{rest:,} more"] if rest > 0 else [])])
