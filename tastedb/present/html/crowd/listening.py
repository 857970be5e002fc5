"""How people listen: sections 4.1 and 4.2 of Guidotti et al., and the measures of 4.4."""

from tastedb.domain.features import FEATURES, MUSIC
from tastedb.domain.words import spoken
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Card, Name, Paper, Plot, Section, Table
from tastedb.present.html.charts import Axis, Series, counts, decimals, shares
from tastedb.present.html.crowd import papers
from tastedb.present.html.crowd.tables import FEWEST, Tables, one
from tastedb.present.numbers import decimal, percent, whole
from tastedb.warehouse.records import Record

INDICATORS = {f"{feature}_count": f"{feature}s" for feature in MUSIC} | {
    f"{feature}_entropy": f"{spoken(feature)} entropy" for feature in FEATURES
}
RADAR_SEGMENTS = 6
DISTRIBUTIONS = "listener_distributions, listener_averages"
DENSITIES = "listener_densities, listener_distributions"


def section(tables: Tables) -> Section:
    title = "How people listen"
    if tables.listeners < FEWEST:
        return Section(title, advice.NO_LISTENERS)
    if not (averages := tables.rows(f"FROM listener_averages WHERE users >= {FEWEST}")):
        return Section(title, advice.NOT_BUILT)
    measures = _Measures(tables, averages)
    tabs = {
        f"{f.capitalize()}s": measures.of_music(f) for f in ("artist", "genre", "album", "song")
    }
    tabs["Times"] = [measures.entropy("weekday"), measures.entropy("time_slot")]
    intro = (
        f"This section covers all {whole(tables.listeners)} listeners, whichever scope is chosen. "
        "Entropy measures variety: it is 0 for someone who always plays the same, and 1 for one "
        "who plays everything equally. A listener's representative set is the favourites that they "
        "play far more than the rest."
    )
    pairs = [
        _density(
            tables,
            "album_count",
            counts("Albums"),
            f"{f}_entropy",
            decimals(f"{f.capitalize()} entropy"),
            stated,
        )
        for f, stated in (("genre", "−0.33"), ("artist", "0.55"))
    ]
    return Section(
        title, intro, [_correlations(tables), *filter(None, pairs), *_segments(tables)], tabs
    )


class _Measures:
    def __init__(self, tables: Tables, averages: list[Record]) -> None:
        self.tables, self.averages = tables, averages
        self.bins = tables.rows("FROM listener_distributions ORDER BY low")

    def of_music(self, feature: str) -> list[Card]:
        plural = f"{feature.capitalize()}s"
        if not one(self.averages, feature=feature)["users"]:
            return [Card(plural, None, advice.no_values(feature, "Most of these listens"))]
        cards = [
            self._histogram(
                feature, "count", counts(plural), f"Different {feature}s heard", Paper("figure 4")
            ),
            self.entropy(feature),
            self._histogram(
                feature,
                "set_size",
                counts(plural),
                "Size of the representative set",
                Paper("figure 9"),
            ),
            self._histogram(
                feature,
                "set_spread",
                shares("Top share less the smallest share"),
                "How uneven the representative set is",
                Paper("figure 9", "The mode is near zero."),
            ),
            self._supports(feature),
        ]
        if plot := _cells(
            self.tables,
            f"{feature}_set_fraction",
            shares(f"Share of their {feature}s in the set"),
            f"{feature}_set_support",
            shares("Their share of listens"),
        ):
            caption = (
                f"The representative set as a share of a listener's {feature}s, and of their "
                "listens. A stronger colour means more listeners."
            )
            stated = Paper("figure 9", "Densest near 20% of the values and 50% of the listens.")
            cards.append(
                Card(f"How much a few {feature}s account for", plot, caption, stated, DENSITIES)
            )
        return cards

    def entropy(self, feature: str) -> Card:
        title = f"{spoken(feature).capitalize()} entropy"
        if not one(self.averages, feature=feature)["users"]:
            return Card(title, None, "This needs listens with a date and a time of day.")
        return self._histogram(feature, "entropy", decimals("Entropy"), title, Paper("figure 5"))

    def _rows(self, feature: str, measure: str) -> list[Record]:
        return [row for row in self.bins if (row["feature"], row["measure"]) == (feature, measure)]

    def _histogram(self, feature: str, measure: str, x: Axis, title: str, paper: Paper) -> Card:
        average = one(self.averages, feature=feature, measure=measure)
        plot = charts.histogram(self._rows(feature, measure), x, shares("Listeners"))
        marks = {f"Mean, {x.spell(average['mean'])}": average["mean"]}
        if typical := papers.TYPICAL.get((feature, measure)):
            marks[f"Paper, about {typical}"] = typical
        return Card(title, charts.marked(plot, marks), paper=paper, source=DISTRIBUTIONS)

    def _supports(self, feature: str) -> Card:
        lows, drawn = [step / 20 for step in range(20)], []
        for measure, name in (("set_support", "The set"), ("top_support", f"The top {feature}")):
            rows = self._rows(feature, measure)
            mean = one(self.averages, feature=feature, measure=measure)["mean"]
            found = [one(rows, low=low)["share"] or 0 for low in lows]
            drawn.append(Series(f"{name}, mean {percent(mean)}", lows, found))
        return Card(
            f"The top {feature} against the representative set",
            charts.bars(drawn, shares("Share of their listens"), shares("Listeners")),
            paper=Paper("figure 9", "The set accounts for far more listening than the top alone."),
            source=DISTRIBUTIONS,
        )


def _cells(tables: Tables, x: str, across: Axis, y: str, up: Axis) -> Plot | None:
    rows = tables.rows(f"FROM listener_densities WHERE x = '{x}' AND y = '{y}'")
    if sum(row["users"] for row in rows) < FEWEST:
        return None
    found = {(row["x_low"], row["y_low"]): row["users"] for row in rows}
    bins = f"FROM listener_distributions WHERE feature || '_' || measure = '{x}'"
    [scale] = tables.rows(f"SELECT min(high - low) AS width, max(low) AS last {bins}")
    steps = max(round(scale["last"] / scale["width"]), 1)
    xs = [round(step * scale["width"], 2) for step in range(steps + 1)]
    ys = [step / 20 for step in range(20)]
    return charts.heatmap({(a, b): found.get((a, b)) for a in xs for b in ys}, across, up, whole)


def _density(tables: Tables, x: str, across: Axis, y: str, up: Axis, stated: str) -> Card | None:
    if not (plot := _cells(tables, x, across, y, up)):
        return None
    found = one(tables.rows(f"FROM indicator_correlations WHERE x = '{x}' AND y = '{y}'"))
    return Card(
        f"{across.title} against {up.title.lower()}",
        plot,
        f"Stronger colour is more listeners. The correlation is {decimal(found['correlation'])}.",
        Paper("figure 6", f"The correlation is {stated}."),
        f"{DENSITIES}, indicator_correlations",
    )


def _correlations(tables: Tables) -> Card:
    rows = tables.rows(f"FROM indicator_correlations WHERE users >= {FEWEST}")
    found = {(row["x"], row["y"]): row["correlation"] for row in rows}
    cells = {(x, y): found[x, y] for x in INDICATORS for y in INDICATORS if (x, y) in found}
    axis = Axis("", lambda name: INDICATORS[name].capitalize())
    return Card(
        "What goes together",
        charts.heatmap(cells, axis, axis, decimal, is_signed=True),
        "Pearson's correlation between measures. Blue pairs rise together, "
        "and orange ones move in opposite directions.",
        Paper("figure 6", "Albums go with artists at 0.86, and with genres at 0.64."),
        "indicator_correlations",
        is_wide=True,
    )


def _segments(tables: Tables) -> list[Card]:
    everyone = tables.rows("FROM segments ORDER BY segment")
    if not (segments := [row for row in everyone if row["users"] >= FEWEST]):
        return [
            Card("Segments", None, "No segment has five listeners yet. Load more people's listens.")
        ]
    features = [f for f in FEATURES if any(s[f"{f}_entropy"] is not None for s in segments)]
    names = [spoken(feature).capitalize() for feature in features]
    centroids = [[segment[f"{feature}_entropy"] for feature in features] for segment in segments]
    drawn = [
        Series(f"Segment {s['segment']}", names, c)
        for s, c in zip(segments, centroids, strict=True)
    ]
    rows = [
        [Name(f"Segment {s['segment']}"), percent(s["share"]), *map(decimal, c)]
        for s, c in zip(segments, centroids, strict=True)
    ]
    curve = tables.rows("FROM segment_curve ORDER BY k")
    errors = charts.lines(
        [charts.series("Squared error", curve, "k", "sse")],
        counts("Segments"),
        decimals("Squared error"),
    )
    hidden = " Segments of under five listeners are left out." if segments != everyone else ""
    return [
        Card(
            "Segments",
            charts.radar(drawn[:RADAR_SEGMENTS]),
            f"A segment is a group of listeners with similar entropies. These are the largest "
            f"{len(drawn[:RADAR_SEGMENTS])} of {len(everyone)}. Nearer the centre is less variety.",
            Paper("figure 7"),
            "segments",
        ),
        Card(
            "How many segments",
            charts.marked(errors, {f"Chosen, {len(everyone)}": len(everyone), "Paper, 5": 5}),
            "The error of k-means for each number of segments. Unless the setting `segments` "
            "fixes it, the number is chosen where the curve bends most.",
            Paper("section 4.2"),
            "segment_curve, segments",
        ),
        Card(
            "Each segment's entropies",
            Table(["Segment", "Listeners", *names], rows),
            f"The mean over its members.{hidden}",
            Paper("table 1", "Five segments, of 44%, 19%, 19%, 13% and 6% of the listeners."),
            "segments",
            is_wide=True,
        ),
    ]
