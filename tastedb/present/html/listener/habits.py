"""When a listener listens, what they play in a row, and how concentrated their listening is."""

from collections import Counter

from tastedb.domain.features import TIME_SLOTS, WEEKDAYS
from tastedb.domain.words import WEEKDAY_NAMES, counted, listing
from tastedb.present.html import advice, charts
from tastedb.present.html.blocks import Answer, Card, Name, Section, Table
from tastedb.present.html.charts import Axis, Series, counts
from tastedb.present.html.listener.favourites import FEATURES
from tastedb.present.html.listener.names import Names
from tastedb.present.numbers import percent, whole
from tastedb.present.sequences import chain
from tastedb.recommend.moment import Moment
from tastedb.recommend.playlist import playlist
from tastedb.recommend.subject import Subject
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record, grouped

SHOWN_SEQUENCES = 5
DRAWN_STEPS = 30
"""A curve of counts is drawn through its first 30 steps, and at most 30 of the others."""


class Habits:
    def __init__(self, subject: Subject, names: Names) -> None:
        self.subject, self.names = subject, names
        self.steps = grouped(subject.rows(scripts.text("present/count_steps")), "feature")
        self.by_day: Counter[str] = Counter()
        self.by_hour: Counter[int] = Counter()
        self.by_slot: Counter[tuple[str, str]] = Counter()
        for row in subject.script("present/week"):
            self.by_day[row["weekday"]] += row["listens"]
            if row["time_slot"]:
                self.by_hour[row["hour"]] += row["listens"]
                self.by_slot[row["weekday"], row["time_slot"]] += row["listens"]
        most = max(self.by_day.values(), default=None)
        self.busiest_days = [day for day in WEEKDAYS if self.by_day[day] == most]

    def answers(self) -> list[Answer]:
        if not self.busiest_days:
            return []
        days = [f"{WEEKDAY_NAMES[day]}s" for day in self.busiest_days]
        share = percent(max(self.by_day.values()) / self.by_day.total())
        each = "each of " if days[1:] else ""
        words = f"{share} of their dated listens fall on {each}{listing(days)}."
        peaks = [hour for hour, n in self.by_hour.items() if n == max(self.by_hour.values())]
        if len(peaks) == 1:
            words += f" Over the whole week, they play most between {_hour(peaks[0])}."
        return [Answer("Busiest weekday", "No single day" if days[2:] else listing(days), words)]

    def routine(self) -> Section:
        title = "Habits"
        if not self.by_slot:
            untimed = "These listens have no time of day. " if self.steps else ""
            return Section(title, untimed + advice.NO_LISTENS)
        best = self.subject.script("present/best_sequences", most=SHOWN_SEQUENCES)
        found = grouped(best, "feature")
        sequences = [self._sequences(f, found[f]) for f in FEATURES if found[f]]
        cards = [self._week(), self._clock(), *(sequences or [self._no_sequences()])]
        return Section(
            title, f"When they listen, and what they play in a row. {self._zone()}", cards
        )

    def concentration(self) -> list[Section]:
        intro = (
            "Most people play a few favourites far more than the rest. Those are their "
            "representative set. It ends at the knee of the curve: the point farthest from a "
            "straight line between the curve's ends."
        )
        cards = [self._knee(feature) for feature in FEATURES if self.steps.get(feature)]
        return [Section("Representative sets", intro, cards)] if cards else []

    def playlist(self) -> Card:
        if not self.busiest_days:
            return Card("A playlist", None, advice.NO_LISTENS)
        day = self.busiest_days[0]
        slot = max(TIME_SLOTS, key=lambda slot: self.by_slot[day, slot])
        moment = Moment(day, slot if self.by_slot[day, slot] else None)
        songs = playlist(self.subject, moment, 10)
        return Card(
            f"A playlist for {moment}",
            Table(["To play"], [[self.names.cell(song, song["reason"])] for song in songs]),
            f"What they play then. `tastedb recommend ID --weekday {day}` gives more, and "
            "takes any weekday and `--time-slot`.",
        )

    def _zone(self) -> str:
        [user] = self.subject.own("users")
        if user["timezone"]:
            return f"Times are in their own time zone, {user['timezone']}."
        return f"Times are in {self.subject.timezone}. {advice.SET_ZONE}"

    def _week(self) -> Card:
        cells = {(day, slot): self.by_slot[day, slot] for day in WEEKDAYS for slot in TIME_SLOTS}
        slots = Axis("Hours", lambda slot: slot.replace("-", "–"))
        total, is_large = sum(cells.values()), max(cells.values()) >= 1000
        spell = (lambda n: percent(n / total)) if is_large else whole  # to fit a phone's cells
        plot = charts.heatmap(cells, Axis("", str.capitalize), slots, spell)
        caption = "Listens by weekday and time slot. The slots are three to six hours long."
        return Card("Their week", plot, caption, source="listens")

    def _clock(self) -> Card:
        listens = Series("Listens", range(24), [self.by_hour[hour] for hour in range(24)])
        x = Axis("Hour of the day", "{:02}:00".format, "d")
        plot = charts.bars([listens], x, counts("Listens"))
        return Card("Their day", plot, "Listens by the hour in which they began.", source="listens")

    def _sequences(self, feature: str, patterns: list[Record]) -> Card:
        rows = []
        for pattern in patterns:
            names = list(map(self.names.of, pattern["value_ids"], pattern["sequence"], strict=True))
            rows.append([Name(chain(pattern | {"sequence": names})), whole(pattern["support"])])
        found = patterns[0]["found"]
        cut = f"The top {len(rows)} of {whole(found)}. Mere repeats of one {feature} rank last."
        return Card(
            f"Frequent sequences of {feature}s",
            Table(["Played in this order", "Days"], rows),
            cut if found > len(rows) else "",
            source="frequent_sequences",
        )

    def _no_sequences(self) -> Card:
        days = scripts.scalar(self.subject.db, "SELECT getvariable('minsup')")
        lower = " `tastedb set minsup 2` asks for only two." if days > 2 else ""
        words = f"They played nothing in the same order on {counted(days, 'day')}.{lower}"
        return Card("Frequent sequences", None, words)

    def _knee(self, feature: str) -> Card:
        steps = self.steps[feature]
        kept = [step for step in steps if step["is_kept"]]
        size, support = kept[-1]["last"], round(sum(step["support"] for step in kept), 9)

        def staircase(name: str, is_kept: bool) -> Series:
            own = [step for step in steps if step["is_kept"] == is_kept]
            stride = len(own) // DRAWN_STEPS + 1
            corners = {
                rank: step["listens"]
                for step in [*own[:DRAWN_STEPS], *own[DRAWN_STEPS::stride], *own[-1:]]
                for rank in (step["last"] - step["width"] + 1, step["last"])
            }
            return Series(name, list(corners), list(corners.values()), is_reference=not is_kept)

        drawn = [staircase("Representative", True), staircase("The rest", False)]
        x = counts(f"{feature.capitalize()}s, most played first")
        return Card(
            f"Representative {feature}s",
            charts.lines(drawn, x, counts("Listens")),
            f"Their top {whole(size)} of {counted(steps[-1]['last'], feature)}, with "
            f"{percent(support)} of their listens.",
            source="supports",
        )


def _hour(hour: int) -> str:
    return f"{hour:02}:00 and {(hour + 1) % 24:02}:00"
