"""A listener's own model: favourites, times, sequences and months."""

from tastedb.domain.features import TIME_SLOTS, WEEKDAYS
from tastedb.domain.words import WEEKDAY_NAMES, counted
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Answer, Bar, Card, Name, Section, Table
from tastedb.present.html.charts import Axis, Series, counts
from tastedb.present.numbers import percent, whole
from tastedb.present.sequences import chain
from tastedb.recommend.moment import Moment
from tastedb.recommend.playlist import playlist
from tastedb.recommend.subject import Subject
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record, grouped

FEATURES = ("artist", "song", "album", "genre")
SHOWN, LISTED, SHOWN_SEQUENCES = 8, 200, 5
NO_TIMES = f"These listens have no time of day. {advice.NO_LISTENS}"


class Habits:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.steps = grouped(subject.rows(scripts.text("present/count_steps")), "feature")
        leaders = subject.rows(scripts.text("present/representative_values", most=LISTED))
        self.leaders = grouped(leaders, "feature")
        self.week = subject.script("present/week")

    def answers(self) -> list[Answer]:
        answers = []
        if artists := self.leaders["artist"]:
            size, support = self._kept("artist")
            words = (
                f"{percent(artists[0]['support'])} of their listens. Their representative set has "
                f"{counted(size, 'artist')} and takes {percent(support)}."
            )
            answers.append(Answer("Most played", artists[0]["value"], words))
        if self.week:
            peak, timed = self.week[0], sum(cell["listens"] for cell in self.week)
            words = f"{percent(peak['listens'] / timed)} of their listens fall on {self._peak}."
            answers.append(Answer("Busiest time", f"{WEEKDAY_NAMES[peak['weekday']]}s", words))
        return answers

    def favourites(self) -> Section:
        title = "Favourites"
        if not any(self.steps.values()):
            return Section(title, advice.NO_LISTENS)
        intro = (
            "A representative set is what they play markedly more than the rest: all before the "
            "knee."
        )
        return Section(title, intro, tabs={f"{f.capitalize()}s": self._set(f) for f in FEATURES})

    def routine(self) -> Section:
        title = "Habits"
        if not self.week:
            return Section(title, NO_TIMES if any(self.steps.values()) else advice.NO_LISTENS)
        best = self.subject.rows(scripts.text("present/best_sequences", most=SHOWN_SEQUENCES))
        found = grouped(best, "feature")
        cards = [self._map(), *(_sequences(f, found[f]) for f in FEATURES if found[f])]
        if not cards[1:]:
            cards.append(
                Card(
                    "Sequences",
                    None,
                    "No sequence recurs on enough days yet. Load more listens, or lower the "
                    "setting `minsup`.",
                )
            )
        return Section(
            title,
            f"When they listen, in {self.subject.timezone} time, and what they play in a row.",
            cards,
        )

    def playlist(self) -> Card:
        if not self.week:
            return Card("A playlist", None, advice.NO_LISTENS)
        songs = playlist(self.subject, self._peak, 10)
        return Card(
            f"A playlist for {self._peak}",
            Table(
                ["Song", "Why"],
                [[Name(s["item_name"], s["artist"]), Name("", s["reason"])] for s in songs],
            ),
            "From their own habits. `tastedb recommend` takes any `--weekday` and `--time-slot`.",
        )

    @property
    def _peak(self) -> Moment:
        return Moment(self.week[0]["weekday"], self.week[0]["time_slot"])

    def _kept(self, feature: str) -> tuple[int, float]:
        kept = [step for step in self.steps[feature] if step["is_kept"]]
        return kept[-1]["last"], round(sum(step["support"] for step in kept), 9)

    def _set(self, feature: str) -> list[Card]:
        plural = f"{feature}s"
        if not (steps := self.steps[feature]):
            return [
                Card(
                    plural.capitalize(),
                    None,
                    f"These listens name no {plural}. {advice.NO_DETAILS}",
                )
            ]
        size, support = self._kept(feature)
        leaders = self.leaders[feature]
        rows = [
            [
                Name(v["value"], v["artist"]),
                Bar(v["listens"] / leaders[0]["listens"], whole(v["listens"])),
            ]
            for v in leaders
        ]

        def staircase(name: str, is_kept: bool) -> Series:
            corners = {
                rank: step["listens"]
                for step in steps
                if step["is_kept"] == is_kept
                for rank in (step["last"] - step["width"] + 1, step["last"])
            }
            return Series(name, list(corners), list(corners.values()), is_reference=not is_kept)

        drawn = [staircase("Representative", True), staircase("The rest", False)]
        curve = charts.lines(
            drawn, counts(f"{plural.capitalize()}, most played first"), counts("Listens")
        )
        columns = [feature.capitalize(), "Listens"]
        return [
            Card(
                f"Representative {plural}",
                Table(columns, rows[:SHOWN]),
                f"{whole(size)} of their {counted(steps[-1]['last'], feature)}, with "
                f"{percent(support)} of their listens.",
                source="supports",
                rest=Table(columns, rows[SHOWN:]) if rows[SHOWN:] else None,
            ),
            Card(
                "The knee",
                charts.marked(curve, {f"Knee, after {whole(size)}": size + 0.5}),
                "Where the curve lies farthest from the straight line between its ends.",
                source="supports",
            ),
        ]

    def _map(self) -> Card:
        found = {(cell["weekday"], cell["time_slot"]): cell["listens"] for cell in self.week}
        cells = {(day, slot): found.get((day, slot), 0) for day in WEEKDAYS for slot in TIME_SLOTS}
        plot = charts.heatmap(
            cells,
            Axis("", str.capitalize),
            Axis("Hours", lambda slot: slot.replace("-", "–")),
            whole,
        )
        return Card(
            "Their week", plot, "Listens by weekday and time slot.", source="listens", is_wide=True
        )


def _sequences(feature: str, patterns: list[Record]) -> Card:
    rows = [[Name(chain(pattern), None), whole(pattern["support"])] for pattern in patterns]
    return Card(
        f"Sequences of {feature}s",
        Table(["Played in this order", "Days"], rows),
        source="frequent_sequences",
    )
