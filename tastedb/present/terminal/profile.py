"""A user's listening profile, for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.console import RenderableType

from tastedb.domain.features import FEATURES, MUSIC, TIME_SLOTS, WEEKDAYS
from tastedb.domain.words import WEEKDAY_NAMES, counted, hours, listing, shortened, spoken
from tastedb.present.numbers import decimal, duration, percent, whole
from tastedb.present.sequences import chain
from tastedb.present.terminal.widgets import heading, labelled, plain, table
from tastedb.warehouse.records import Record

SHOWN_VALUES, BAR_WIDTH = 6, 16
NOTABLE_GAP = 0.05  # in entropy, between a segment and the crowd


def render_briefly(model: Record) -> Iterator[RenderableType]:
    if not model:
        return
    supports, facts = model["supports"], {}
    for feature in ("artist", "song", "genre"):
        tops = supports[feature][: 1 if feature == "song" else 3]
        facts[f"Top {feature}{'s' * (len(tops) > 1)}"] = _shares(tops)
    if times := [top for feature in ("weekday", "time_slot") for top in supports[feature][:1]]:
        names = WEEKDAY_NAMES | {slot: hours(slot) for slot in TIME_SLOTS}
        busiest = _shares([top | {"value": names[top["value"]]} for top in times])
        facts["Busiest"] = f"{busiest}, in {model['timezone']}"
    patterns = next(filter(None, model["frequent_sequences"].values()), None)
    facts["Often in a row"] = chain(_best(patterns), 4) if patterns else ""
    if tested := [month for month in model["months"] if month["is_taste_change"] is not None]:
        changed = [month["month"][:7] for month in reversed(tested) if month["is_taste_change"]]
        never = f"not beyond chance, in {counted(len(tested), 'month')} compared"
        facts["Taste changed"] = listing(shortened(changed, 5)) or never
    yield plain(_totals(model))
    yield labelled(facts)
    yield from (plain(note, "dim") for note in model["notes"])


def _shares(values: Sequence[Record]) -> str:
    return ", ".join(f"{_credited(value)} ({percent(value['support'])})" for value in values)


def _totals(model: Record) -> str:
    time = "" if model["hours"] is None else f" ({duration(model['hours'])})"
    span = f" on {counted(model['days'], 'day')}, {model['first_day']} to {model['last_day']}"
    return f"Listens: {whole(model['listens'])}{time}{span if model['days'] else ''}"


def _best(patterns: Sequence[Record]) -> Record:
    """The most frequent, but a sequence that only repeats one value says little."""
    return max(patterns, key=lambda pattern: len(set(pattern["value_ids"])) > 1)


def render(model: Record) -> Iterator[RenderableType]:
    if not model:
        return
    yield heading("Listening profile")
    yield plain(_totals(model))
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
            "Months (drift: the share of listening that moved to other artists)",
            ("month", "listens", "artists", "drift", "by chance", "changed", "top artist"),
            _months(model),
        ),
    ):
        if listed := list(rows):
            yield heading(title)
            yield table(columns, listed)
    if model["notes"]:
        yield plain("\n" + "\n".join(model["notes"]), "dim")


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
                traits["steadier" if gap < 0 else "more varied"].append(f"{spoken(feature)}s")
    words = "; ".join(f"{trait} in {', '.join(of)}" for trait, of in traits.items() if of)
    return (
        f"Segment {own['segment']} of {len(segments)}, with {own['share']:.0%} of listeners: "
        f"{words or 'close to the average in everything'}."
    )


def _indicators(model: Record) -> Iterator[Sequence[object]]:
    for feature, values in model["supports"].items():
        if values:
            entropy, top = decimal(model[f"{feature}_entropy"]), values[0]
            yield (
                spoken(feature),
                whole(len(values)),
                entropy,
                _credited(top),
                percent(top["support"]),
            )


def _sets(model: Record) -> Iterator[Sequence[object]]:
    for feature in MUSIC:
        if kept := [value for value in model["supports"][feature] if value["is_representative"]]:
            share = percent(sum(value["support"] for value in kept))
            yield (
                feature,
                whole(len(kept)),
                share,
                ", ".join(shortened(list(map(_credited, kept)), SHOWN_VALUES)),
            )


def _habits(model: Record) -> Iterator[Sequence[object]]:
    def bars(feature: str, values: Sequence[str]) -> list[tuple[object, ...]]:
        shares = {value["value"]: value["support"] for value in model["supports"][feature]}
        scale = BAR_WIDTH / max(shares.values(), default=1)
        filled = (dict.fromkeys(values, 0) | shares).items() if shares else ()
        return [(value, percent(share), "▇" * round(share * scale)) for value, share in filled]

    sides = bars("weekday", WEEKDAYS), bars("time_slot", TIME_SLOTS)
    return (days + slots for days, slots in zip_longest(*sides, fillvalue=("", "", "")))


def _sequences(model: Record) -> Iterator[Sequence[object]]:
    for feature, patterns in model["frequent_sequences"].items():
        if patterns:
            best = _best(patterns)
            yield feature, whole(len(patterns)), whole(best["support"]), chain(best)


def _months(model: Record) -> Iterator[Sequence[object]]:
    for month in model["months"]:
        counts = whole(month["listens"]), whole(month["artists"])
        drifts = percent(month["artist_drift"]), percent(month["artist_chance_drift"])
        changed = "yes" if month["is_taste_change"] else ""
        yield month["month"][:7], *counts, *drifts, changed, month["top_artist"]


def _credited(value: Record) -> str:
    return f"{value['value']} by {value['artist']}" if value["artist"] else value["value"]
