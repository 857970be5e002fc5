"""Items that a user neither likes nor has streamed, each with its reason."""

from tastedb.domain.errors import TasteError
from tastedb.domain.words import counted, listing
from tastedb.recommend.subject import Subject
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record, credited
from tastedb.warehouse.scopes import named_scope

ENOUGH_ITEMS = 2


def usual_scope(subject: Subject) -> str | None:
    """The user's first built-in scope with an item model by default and enough to go on, if any."""

    def drawbacks(name: str) -> tuple[bool, ...]:
        scope, size = subject.scopes[name], subject.sizes[name]
        return scope.kind == "own", not scope.is_embedded_by_default, size < ENOUGH_ITEMS

    return min(subject.sizes, key=drawbacks, default=None)


def is_built(subject: Subject, scope: str) -> bool:
    return bool(_builds(subject, scope))


def is_behind(subject: Subject, scope: str) -> bool:
    return any(build["is_behind"] for build in _builds(subject, scope))


def _builds(subject: Subject, scope: str) -> list[Record]:
    return subject.rows(scripts.text("recommend/model_builds", scope=scope))


def chosen_scope(subject: Subject, scope: str | None) -> str:
    scope = named_scope(subject.scopes, scope).name if scope else usual_scope(subject)
    if scope is None or scope not in subject.sizes:
        raise TasteError(
            f"User {subject.user_id!r} has nothing in {scope or 'any scope'}. "
            "If it was loaded just now, run `tastedb refresh`."
        )
    if not is_built(subject, scope):
        raise TasteError(
            f"The item model of {scope} is not built yet. Run `tastedb refresh --scope {scope}`."
        )
    return scope


def recommend(subject: Subject, scope: str, limit: int) -> list[Record]:
    rows = subject.script("recommend/items", scope=scope, wanted=limit)
    noun = subject.scopes[scope].noun
    for row in rows:
        row["reason"] = _reason(row, row.pop("near_items"), noun)
    return rows


def _reason(row: Record, strongest: list[Record], noun: str) -> str:
    if row["near_id"] is None:
        return f"Popular, with {counted(row['fans'], 'fan')}"
    others = row["also_near"] + 1 - len(strongest)
    more = f", and to {others:,} more of their {noun}s" if others else ""
    return f"Close to {listing([*map(credited, strongest)])}{more}"
