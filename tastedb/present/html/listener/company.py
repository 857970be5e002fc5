"""A listener against the crowd. Nobody else is named, and nothing of theirs is shown."""

from tastedb.domain.features import FEATURES, MUSIC
from tastedb.domain.scopes import Scope
from tastedb.domain.words import counted, spoken
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Bar, Card, Section, Table
from tastedb.present.html.charts import Axis, Series, counts
from tastedb.present.html.crowd.tables import FEWEST
from tastedb.present.html.listener.names import Names
from tastedb.present.numbers import decimal, percent, whole
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record

LEAST_OVERLAP, LAST_BAND = 10, 50  # in percent
CLOSEST = 20
"""Shared taste is that of the similar listeners, or of so many if there are fewer."""
MEASURES = ("mainstreaminess", "breadth")
INDICATORS = (*MEASURES, "listens", *(f"{f}s" for f in MUSIC), *(f"{f}_entropy" for f in FEATURES))


def section(subject: Subject, names: Names, scope: Scope | None) -> Section:
    title = "Among others"
    if not scope:
        return Section(title, advice.NO_COMPANY)
    cards = [*_standing(subject, scope), *_similar(subject, names, scope)]
    return Section(
        title, "How they compare with the other users, and how many are like them.", cards
    )


def _standing(subject: Subject, scope: Scope) -> list[Card]:
    liked = [name for name, scope in subject.scopes.items() if scope.kind == "liked"]
    rows = subject.script("present/percentiles", liked_scopes=liked, scope=scope.name)
    ranks = {row["indicator"]: row for row in rows if row["others"] + 1 >= FEWEST}
    if not ranks:
        return [Card("Percentiles and segment", None, "This needs at least five users.")]
    percentiles = Card(
        "Percentiles",
        Table(
            ["Measure", "Theirs", "Median", "Percentile"],
            [_percentile(ranks[name]) for name in (*liked, *INDICATORS) if name in ranks],
        ),
        "A percentile is the share of the other users below them, with equals counted as half. "
        f"Mainstreaminess is how popular their {scope.title} are, and breadth how unlike each "
        "other. A higher entropy is more variety.",
        source="profiles, taste_measures, holdings",
    )
    return [percentiles, _segment(subject, ranks)]


def _percentile(rank: Record) -> list[object]:
    is_fraction = rank["indicator"].endswith(("_entropy", *MEASURES))
    spell = decimal if is_fraction else whole
    below = Bar(rank["below"], percent(rank["below"]))
    return [
        spoken(rank["indicator"]).capitalize(),
        spell(rank["value"]),
        spell(rank["median"]),
        below,
    ]


def _segment(subject: Subject, ranks: dict[str, Record]) -> Card:
    title = "Their segment"
    if not (profiles := subject.own("profiles")):
        return Card(title, None, advice.NO_LISTENS)
    [profile], segments = profiles, subject.rows("FROM main.segments ORDER BY segment")
    if not profile["segment"] or "listens" not in ranks:
        return Card(title, None, advice.NO_LISTENERS)
    segment = segments[profile["segment"] - 1]
    columns = [name for name in INDICATORS if name in ranks and name.endswith("_entropy")]
    names = [spoken(column.removesuffix("_entropy")).capitalize() for column in columns]
    drawn = [Series("This listener", names, [profile[column] for column in columns])]
    if segment["users"] >= FEWEST:
        drawn.append(Series("Their segment", names, [segment[column] for column in columns]))
    medians = [ranks[column]["median"] for column in columns]
    drawn.append(Series("The median listener", names, medians, is_reference=True))
    caption = (
        f"Listeners are grouped by how varied their listening is. This one is in segment "
        f"{segment['segment']} of {len(segments)}, with {percent(segment['share'])} of them. Each "
        "spoke is an entropy, so nearer the centre is less variety."
    )
    return Card(title, charts.radar(drawn), caption, source="segments, profiles")


def _similar(subject: Subject, names: Names, scope: Scope) -> list[Card]:
    [found] = subject.script(
        "present/similar", scope=scope.name, least_overlap=LEAST_OVERLAP, closest=CLOSEST
    )
    noun, alike = scope.noun, found["alike"]
    title = counted(alike, "similar listener")
    if not found["bands"]:
        return [Card(title, None, f"Nobody else holds any of their {scope.title}.")]
    bands = dict.fromkeys(range(0, min(max(found["bands"]), LAST_BAND) + 1, 5), 0)
    for band, users in found["bands"].items():
        bands[min(band, LAST_BAND)] += users
    drawn = [
        Series(
            name,
            list(bands),
            [n if (b >= LEAST_OVERLAP) == is_alike else None for b, n in bands.items()],
            not is_alike,
        )
        for name, is_alike in (("Similar", True), ("Something in common", False))
    ]
    plot = charts.bars(
        drawn, Axis("Overlap (start of the band)", "{}%".format), counts("Users", is_log=True)
    )
    plot.layout.update(barmode="stack")
    caption = (
        f"Two users' overlap is the number of {scope.title} that both hold, divided by the number "
        f"that either holds. A listener counts as similar from {LEAST_OVERLAP}%."
    )
    closest = found["closest"]
    rows = [
        [
            names.cell(item),
            Bar(item["users"] / closest, whole(item["users"])),
        ]
        for item in found["items"] or []
        if item["users"] > 1
    ]
    if closest < FEWEST or not rows:  # it would describe one or two people
        return [Card(title, plot, caption, source="holdings")]
    shared = Card(
        "What they have in common",
        Table([noun.capitalize(), "Held by"], rows),
        f"Up to eight of this listener's {noun}s: those held by the most of the {whole(closest)} "
        "users who overlap most with them.",
        source="holdings",
    )
    return [Card(title, plot, caption, source="holdings"), shared]
