"""A listener against the crowd. Nobody else is named, and nothing of theirs is shown."""

from pathlib import Path

from tastedb.profiles.features import FEATURES, MUSIC
from tastedb.recommend.subject import Subject
from tastedb.report import advice, charts
from tastedb.report.blocks import Bar, Card, Name, Section, Table
from tastedb.report.charts import Axis, Series, counts
from tastedb.report.crowd.tables import FEWEST
from tastedb.report.wording import decimal, noun_of, percent, spoken, whole
from tastedb.terminal import counted

SIMILAR = Path(__file__).with_name("similar.sql")
PERCENTILES = Path(__file__).with_name("percentiles.sql")
LEAST_OVERLAP, LAST_BAND = 10, 50  # in percent
INDICATORS = ("listens", *(f"{f}s" for f in MUSIC), *(f"{f}_entropy" for f in FEATURES))


def section(subject: Subject, scope: str | None) -> Section:
    title = "Against the crowd"
    if not scope:
        return Section(title, advice.NO_COMPANY)
    cards = [*_standing(subject), *_similar(subject, scope)]
    return Section(title, "Where they stand, and how many others are like them.", cards)


def _standing(subject: Subject) -> list[Card]:
    title = "Percentiles and segment"
    if not (profiles := subject.own("profiles")):
        return [Card(title, None, advice.NO_LISTENS, is_wide=True)]
    ranks = {r["indicator"]: r for r in subject.rows(PERCENTILES) if r["others"] + 1 >= FEWEST}
    if not ranks:
        return [Card(title, None, advice.NO_LISTENERS, is_wide=True)]
    rows = [
        [
            spoken(name).capitalize(),
            spell(rank["value"]),
            spell(rank["median"]),
            Bar(rank["below"], percent(rank["below"])),
        ]
        for name in INDICATORS
        if (rank := ranks.get(name))
        for spell in [decimal if name.endswith("_entropy") else whole]
    ]
    percentiles = Card(
        "Percentiles",
        Table(["Indicator", "Theirs", "Median", "Listeners below them"], rows),
        f"Among {counted(ranks['listens']['others'], 'other listener')}. A higher entropy is "
        "more variety.",
        source="profiles",
    )
    [profile], segments = profiles, subject.rows("FROM main.segments ORDER BY segment")
    if not profile["segment"]:
        return [percentiles, Card("Their segment", None, advice.NO_LISTENERS)]
    segment = segments[profile["segment"] - 1]
    columns = [name for name in ranks if name.endswith("_entropy")]
    columns.sort(key=INDICATORS.index)
    names = [spoken(column.removesuffix("_entropy")).capitalize() for column in columns]
    drawn = [Series("This listener", names, [profile[column] for column in columns])]
    if segment["users"] >= FEWEST:
        drawn.append(Series("Their segment", names, [segment[column] for column in columns]))
    drawn.append(Series("The median listener", names, [ranks[c]["median"] for c in columns], True))
    caption = (
        f"Segment {segment['segment']} of {len(segments)}, with {percent(segment['share'])} of "
        "listeners. Each spoke is an entropy: nearer the centre is more of a habit."
    )
    return [
        percentiles,
        Card("Their segment", charts.radar(drawn, height=380), caption, source="segments"),
    ]


def _similar(subject: Subject, scope: str) -> list[Card]:
    [found] = subject.rows(SIMILAR, scope=scope, least_overlap=LEAST_OVERLAP)
    noun, alike = noun_of(scope), found["alike"]
    title = counted(alike, "similar listener")
    if not found["bands"]:
        return [Card(title, None, f"Nobody else holds any of their {spoken(scope)}.")]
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
    plot = charts.bars(drawn, Axis("Overlap, from", "{}%".format), counts("Users"))
    plot.layout.update(barmode="stack")
    caption = (
        f"Overlap is the {spoken(scope)} that both hold, over those that either holds. "
        f"From {LEAST_OVERLAP}% on, a listener counts as similar."
    )
    if not alike:
        return [Card(title, plot, caption, is_wide=True)]
    rows = [
        [Name(item["item_name"], None), Bar(item["users"] / alike, whole(item["users"]))]
        for item in found["items"]
    ]
    shared = Table([noun.capitalize(), "Similar listeners with it"], rows)
    return [
        Card(title, plot, caption),
        Card(
            "What they have in common",
            shared,
            f"This listener's {noun}s that the similar ones hold most.",
        ),
    ]
