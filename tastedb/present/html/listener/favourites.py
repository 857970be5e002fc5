"""What a listener played most, of all time and in each year."""

from dataclasses import replace

from tastedb.domain.words import counted
from tastedb.present.dates import day, month
from tastedb.present.html import advice
from tastedb.present.html.blocks import Answer, Bar, Card, Section, Table, Tile, Tiles
from tastedb.present.html.listener.names import Names
from tastedb.present.numbers import Figure, duration, percent, whole
from tastedb.recommend.subject import Subject
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record

FEATURES = ("artist", "song", "album", "genre")
SHOWN, LISTED = 10, 100
"""Rows in view, and rows of all time with those that are folded away."""


class Favourites:
    def __init__(self, subject: Subject, names: Names) -> None:
        self.names = names
        self.totals = {row["year"]: row for row in subject.script("present/listening_totals")}
        found = subject.rows(scripts.text("present/favourites", listed=LISTED, shown=SHOWN))
        self.played = {(row["year"], row["feature"]): row for row in found}

    def answers(self) -> list[Answer]:
        answers = []
        if artists := self.played.get((None, "artist")):
            top, *rest = artists["top"]
            share = percent(top["listens"] / artists["listens"])
            words = f"{counted(top['listens'], 'listen')}, {share} of all."
            if tied := [
                self.names.cell(r).text for r in rest[:2] if r["listens"] == top["listens"]
            ]:
                words += f" Tied with {tied[0]}{' and more' if tied[1:] else ''}."
            if top["first_day"]:
                words += f" First heard on {day(top['first_day'])}."
            answers.append(Answer("Most played artist", self.names.cell(top).text, words))
        if (total := self.totals.get(None)) and total["hours"] is not None:
            words = f"In {counted(total['listens'], 'listen')}."
            if total["timed_share"] < 1:
                words = f"This counts {_timed(total)}, so the real time is longer."
            answers.append(Answer("Time listened", duration(total["hours"]), words))
        return answers

    def section(self) -> Section:
        title = "Favourites"
        if not self.played or not self.totals:
            return Section(
                title, advice.NOT_BUILT if self.played or self.totals else advice.NO_LISTENS
            )
        years = [year for year in self.totals if year]
        if len(years) == 1 and self.totals[years[0]]["listens"] == self.totals[None]["listens"]:
            years = []
        tabs = {str(year or "All time"): self._cards(year) for year in [None, *years]}
        intro = "What they played most."
        if self.totals[None]["days"]:
            intro += " The dates are those of the first and last listen in their whole history."
        return Section(title, intro, tabs=tabs)

    def _cards(self, year: int | None) -> list[Card]:
        source = f"{'yearly_supports' if year else 'supports'}, discoveries"
        summary = Card(
            f"{year or 'All time'} in numbers",
            Tiles(self._tiles(year)),
            source=f"listens, {source}",
            is_wide=True,
        )
        cards = []
        for feature in FEATURES:
            title = f"Top {feature}s"
            if found := self.played.get((year, feature)):
                cards.append(self._ranking(title, feature, found["top"], found["distinct_values"]))
            elif not year:
                cards.append(Card(title, None, advice.no_values(feature)))
        if (
            self._has_past(year)
            and (found := self.played.get((year, "artist")))
            and found["top_new"]
        ):
            title = f"Artists first heard in {year}"
            cards.append(self._ranking(title, "artist", found["top_new"], found["new_values"]))
        return [summary, *(replace(card, source=source) if card.body else card for card in cards)]

    def _has_past(self, year: int | None) -> bool:
        """In the first year of a history everything is new, which says nothing."""
        return year is not None and year > min(filter(None, self.totals))

    def _ranking(self, title: str, feature: str, rows: list[Record], total: int) -> Card:
        columns = [feature.capitalize(), "Listens"]
        cells = [
            [
                self.names.cell(row, _heard(row)),
                Bar(row["listens"] / rows[0]["listens"], whole(row["listens"])),
            ]
            for row in rows
        ]
        return Card(
            title,
            Table(columns, cells[:SHOWN]),
            f"The {SHOWN} most played of {counted(total, feature)}." if total > SHOWN else "",
            rest=Table(columns, cells[SHOWN:]) if cells[SHOWN:] else None,
        )

    def _tiles(self, year: int | None) -> list[Tile]:
        total, before = self.totals[year], self.totals.get(year - 1) if year else None
        earlier = f"{whole(before['listens'])} in {before['year']}" if before else ""
        tiles = [Tile("Listens", whole(total["listens"]), earlier)]
        if total["hours"] is not None:
            partly = f"for {_timed(total)}" if total["timed_share"] < 1 else ""
            tiles.append(Tile("Time listened", duration(total["hours"]), partly))
        for feature in FEATURES[:3]:
            if row := self.played.get((year, feature)):
                new = f"{whole(row['new_values'])} new" if self._has_past(year) else ""
                tiles.append(Tile(f"{feature.capitalize()}s", whole(row["distinct_values"]), new))
        if total["days"]:
            dates = " to ".join(dict.fromkeys(month(total[d]) for d in ("first_day", "last_day")))
            streak = Figure(counted(total["streak"], "day"))
            tiles += [
                Tile("Days with listens", whole(total["days"]), dates),
                Tile("Longest daily streak", streak, f"from {day(total['streak_start'])}"),
                Tile("Most in a day", whole(total["busiest_listens"]), day(total["busiest_day"])),
            ]
        return tiles


def _timed(total: Record) -> str:
    return f"the {percent(total['timed_share'])} of listens whose length is known"


def _heard(row: Record) -> str | None:
    if row["first_day"] == row["last_day"]:
        return row["first_day"] and f"Heard on {day(row['first_day'])}"
    return f"First {day(row['first_day'])}, last {day(row['last_day'])}"
