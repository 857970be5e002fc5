"""Items that a user neither likes nor has streamed, each with its reason."""

from tastedb.domain.errors import TasteError
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record
from tastedb.warehouse.scopes import named_scope

BUILT_SCOPES = "SELECT scope FROM tastedb_core.ledger_builds WHERE step = 'kmedoids'"
ENOUGH_ITEMS = 2


def usual_scope(subject: Subject) -> str | None:
    """The first of the user's scopes with representative fingerprints and enough to go on."""
    embedded = [scope for scope in subject.sizes if subject.scopes[scope].is_embedded_by_default]
    scopes = embedded or list(subject.sizes)
    return min(scopes, key=lambda scope: subject.sizes[scope] < ENOUGH_ITEMS, default=None)


def is_built(subject: Subject, scope: str) -> bool:
    return {"scope": scope} in subject.rows(BUILT_SCOPES)


def recommend(subject: Subject, scope: str | None, limit: int) -> list[Record]:
    scope = named_scope(subject.scopes, scope).name if scope else usual_scope(subject)
    if scope not in subject.sizes:
        raise TasteError(
            f"User {subject.user_id!r} has nothing in {scope or 'any scope'}. "
            "If it was loaded just now, run `tastedb refresh`."
        )
    if not is_built(subject, scope):
        raise TasteError(
            "Recommendations need representative fingerprints. Run `tastedb refresh --scope "
            f"{scope}`."
        )
    rows = subject.script("recommend/items", scope=scope, wanted=limit)
    return [row | {"reason": _reason(row, subject.scopes[scope].noun)} for row in rows]


def _reason(row: Record, noun: str) -> str:
    if row["near_id"] is None:
        return f"Popular, with {row['fans']:,} fans"
    more = f", and to {row['also_near']:,} more of their {noun}s" if row["also_near"] else ""
    return f"Close to {row['near_name']}{more}"
