"""What singles a listener out and what sums them up, side by side, and what to try next."""

from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.domain.words import counted, listing, shortened
from tastedb.present.html import advice
from tastedb.present.html.blocks import Answer, Bar, Card, Name, Section, Table
from tastedb.present.numbers import percent, whole
from tastedb.recommend import items
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record, artist_of, credited, grouped

CROWDS = "SELECT scope, count(*) AS users FROM tastedb_core.scope_users GROUP BY scope"
SHOWN = 10


class Taste:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.scope = subject, items.usual_scope(subject)
        self.known = subject.scopes
        self.crowds = {row["scope"]: row["users"] for row in subject.rows(CROWDS)}
        self.verdicts = {row["scope"]: row for row in subject.own("identifiability")}
        self.unique = grouped(
            subject.own("unique_fingerprints", "AND method = 'minimum' ORDER BY position"), "scope"
        )
        leading = f"AND method = '{REPRESENTATIVE_METHODS[0].name}'"
        self.summaries = grouped(
            subject.own("representative_fingerprints", f"{leading} ORDER BY -weight, item_id"),
            "scope",
        )
        self.scores = {row["scope"]: row for row in subject.own("representative_scores", leading)}

    @property
    def has_company(self) -> bool:
        return self.scope is not None and self.crowds[self.scope] > 1

    def answers(self) -> list[Answer]:
        if not (scope := self.scope) or not self.has_company or scope not in self.verdicts:
            return []
        noun, others = self.known[scope].noun, counted(self.crowds[scope] - 1, "other user")
        if telling := self.unique[scope]:
            verdict = f"None of {others} has {_names(telling)}{' together' if telling[1:] else ''}."
        else:
            verdict = self._hidden(scope)
        figure = counted(len(telling), noun) if telling else "Nothing"
        answers = [Answer("What singles them out", figure, verdict)]
        if typical := self.summaries[scope]:
            held = f"{whole(self.subject.sizes[scope])} {self.known[scope].title}"
            words = f"Their {held} centre on {_names(typical)}."
            answers.append(Answer("What sums them up", counted(len(typical), noun), words))
        return answers

    def section(self) -> Section:
        title = "Two fingerprints"
        scopes = [s for s in self.verdicts if not self.known[s].is_window and self.crowds[s] > 1]
        scopes.sort(key=lambda scope: (scope != self.scope, list(self.subject.sizes).index(scope)))
        if not scopes:
            return Section(title, advice.NOT_BUILT if self.has_company else advice.NO_COMPANY)
        tabs = {
            self.known[s].title.capitalize(): [self._singles_out(s), self._sums_up(s)]
            for s in scopes
        }
        intro = "What sets someone apart from the crowd is seldom what they are mostly like."
        return Section(title, intro, tabs=tabs)

    def suggestions(self) -> Card:
        title = "New to them"
        if not self.scope or not self.has_company:
            return Card(title, None, advice.NO_COMPANY)
        if not items.is_built(self.subject, self.scope):
            return Card(title, None, advice.NO_EMBEDDINGS)
        if not (found := items.recommend(self.subject, self.scope, SHOWN)):
            return Card(title, None, advice.NO_EMBEDDINGS)
        rows = [[Name(row["item_name"], row["artist"]), Name("", row["reason"])] for row in found]
        caption = "From the neighbours of what sums them up. `tastedb recommend` gives more."
        return Card(title, Table([self.known[self.scope].noun.capitalize(), "Why"], rows), caption)

    def _hidden(self, scope: str) -> str:
        others = counted(self.verdicts[scope]["crowd"] - 1, "other user")
        return f"All of their {self.known[scope].title} are also held by {others}."

    def _singles_out(self, scope: str) -> Card:
        title, noun = "What singles them out", self.known[scope].noun
        if not (steps := self.unique[scope]):
            return Card(title, None, f"Nothing does. {self._hidden(scope)}")
        rows = [
            [
                Name(step["item_name"], artist_of(step)),
                Bar(step["crowd"] / steps[0]["crowd"], whole(step["crowd"])),
            ]
            for step in steps
        ]
        verdict = self.verdicts[scope]
        return Card(
            title,
            Table([noun.capitalize(), "Users who hold all so far"], rows),
            f"The fewest {noun}s{'' if verdict['is_proven'] else ' found'} that leave only "
            "them, of "
            f"{whole(self.crowds[scope])} users. In a random order it took "
            f"{verdict['random_size']}.",
            source="unique_fingerprints",
        )

    def _sums_up(self, scope: str) -> Card:
        title, noun = "What sums them up", self.known[scope].noun
        if not (picks := self.summaries[scope]):
            return Card(title, None, advice.NO_EMBEDDINGS)
        most = picks[0]["weight"] + 1
        rows = [
            [
                Name(pick["item_name"], artist_of(pick)),
                Bar((pick["weight"] + 1) / most, whole(pick["weight"] + 1)),
            ]
            for pick in picks
        ]
        return Card(
            title,
            Table([noun.capitalize(), f"{noun.capitalize()}s it stands for"], rows),
            f"The centres of their taste. Their nearest neighbours give back "
            f"{percent(self.scores[scope]['recall'])} of this listener's other {noun}s.",
            source="representative_fingerprints",
        )


def _names(rows: list[Record]) -> str:
    return listing(shortened([credited(row) for row in rows], 4))
