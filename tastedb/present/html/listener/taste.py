"""What singles a listener out and what sums them up, side by side, and what to try next."""

from tastedb.domain.methods import REPRESENTATIVE_METHODS, UNIQUE_METHODS
from tastedb.domain.scopes import Scope
from tastedb.domain.words import counted, listing, shortened
from tastedb.present.html import advice
from tastedb.present.html.blocks import Answer, Bar, Card, Name, Section, Table
from tastedb.present.html.listener.names import Names
from tastedb.present.numbers import whole
from tastedb.recommend import items
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record

CROWDS = "SELECT scope, count(*) AS users FROM tastedb_core.scope_users GROUP BY scope"
METHOD = REPRESENTATIVE_METHODS[0]
SHOWN = 10


class Taste:
    def __init__(self, subject: Subject, names: Names) -> None:
        self.subject, self.names = subject, names
        self.crowds = {row["scope"]: row["users"] for row in subject.rows(CROWDS)}
        usual = items.usual_scope(subject)
        self.scope = subject.scopes[usual] if usual and self.crowds[usual] > 1 else None
        """The scope that the headlines go by. None if nobody else is in it."""
        self.found = {row["scope"]: row for row in subject.own("identifiability")}
        self.steps = subject.own("unique_fingerprints", "ORDER BY position")
        self.picks = subject.own("representative_fingerprints", "ORDER BY -weight, item_id")

    def answers(self) -> list[Answer]:
        if not (scope := self.scope) or scope.name not in self.found:
            return []
        if steps := _of(self.steps, scope, "minimum"):
            others = counted(self.crowds[scope.name] - 1, "other user")
            figure, together = counted(len(steps), scope.noun), " together" * (len(steps) > 1)
            words = f"Among {others}, nobody's {scope.title} include {self._list(steps)}{together}."
        else:
            figure, words = "Nothing", self._hidden(scope)
        answers = [Answer("What singles them out", figure, words)]
        if picks := _of(self.picks, scope, METHOD.name):
            held = counted(self.subject.sizes[scope.name], scope.noun)
            words = f"{self._list(picks)}, out of their {held}."
            answers.append(Answer("What sums them up", counted(len(picks), scope.noun), words))
        return answers

    def section(self) -> Section:
        title = "Fingerprints"
        scopes = [
            scope
            for name, scope in self.subject.scopes.items()
            if name in self.found and self.crowds[name] > 1 and not scope.is_window
        ]
        if not scopes:
            return Section(title, advice.NOT_BUILT if self.scope else advice.NO_COMPANY)
        scopes.sort(key=lambda scope: scope != self.scope)
        tabs = {
            s.title.capitalize(): [self._singles_out(s), self._sums_up(s), *self._every_method(s)]
            for s in scopes
        }
        intro = (
            "A fingerprint is a few of someone's items. One kind tells them apart from everyone "
            "else, and the other stands for their taste."
        )
        return Section(title, intro, tabs=tabs)

    def suggestions(self) -> Card:
        title = "New to them"
        if not (scope := self.scope):
            return Card(title, None, advice.NO_COMPANY)
        if not items.is_built(self.subject, scope.name):
            return Card(title, None, advice.not_embedded(scope))
        if not (found := items.recommend(self.subject, scope.name, SHOWN)):
            return Card(title, None, f"They already know every {scope.noun} that others hold.")
        return Card(
            title,
            Table([scope.noun.capitalize()], [[self.names.cell(r, r["reason"])] for r in found]),
            f"From people with similar {scope.title}. `tastedb recommend ID` gives more.",
        )

    def _list(self, rows: list[Record], most: int = 4) -> str:
        return listing(shortened(list(map(self.names.credited, rows)), most))

    def _hidden(self, scope: Scope) -> str:
        others = counted(self.found[scope.name]["crowd"] - 1, "other user")
        return f"All of their {scope.title} are also held by {others}."

    def _singles_out(self, scope: Scope) -> Card:
        title, found = "What singles them out", self.found[scope.name]
        if not (steps := _of(self.steps, scope, "minimum")):
            return Card(title, None, f"Nothing does. {self._hidden(scope)}")
        rows = [
            [self.names.cell(step), Bar(step["crowd"] / steps[0]["crowd"], whole(step["crowd"]))]
            for step in steps
        ]
        return Card(
            title,
            Table([scope.noun.capitalize(), "Users who hold all so far"], rows),
            f"The fewest {scope.noun}s{'' if found['is_proven'] else ' found'} that no one else "
            f"holds together, among {whole(self.crowds[scope.name])} users. Picked at random, it "
            f"took {found['random_size']}.",
            source="unique_fingerprints, identifiability",
        )

    def _sums_up(self, scope: Scope) -> Card:
        title, noun = "What sums them up", scope.noun
        if not (picks := _of(self.picks, scope, METHOD.name)):
            is_built = items.is_built(self.subject, scope.name)
            rare = f"Too few of their {noun}s are held by other people to learn from."
            return Card(title, None, rare if is_built else advice.not_embedded(scope))
        most = max(picks[0]["weight"], 1)
        rows = [[self.names.cell(p), Bar(p["weight"] / most, whole(p["weight"]))] for p in picks]
        return Card(
            title,
            Table([noun.capitalize(), f"Other {noun}s it stands for"], rows),
            f"The {METHOD.title} method {METHOD.description}".capitalize(),
            source="representative_fingerprints",
        )

    def _every_method(self, scope: Scope) -> list[Card]:
        cards = []
        for kind, methods, found in (
            ("unique", UNIQUE_METHODS, self.steps),
            ("representative", REPRESENTATIVE_METHODS, self.picks),
        ):
            rows = [
                [Name(method.title), Name(self._list(chosen, SHOWN))]
                for method in methods
                if (chosen := _of(found, scope, method.name))
            ]
            table = Table(["Method", f"{scope.noun.capitalize()}s"], rows)
            if rows:
                title = f"Every method's {kind} fingerprint"
                cards.append(Card(title, table, source=f"{kind}_fingerprints"))
        return cards


def _of(rows: list[Record], scope: Scope, method: str) -> list[Record]:
    return [row for row in rows if (row["scope"], row["method"]) == (scope.name, method)]
