"""What `show` returns: all that has been worked out about one user, ready for JSON."""

from collections.abc import Iterable, Iterator, Sequence

from duckdb import DuckDBPyConnection

from tastedb.domain import settings
from tastedb.domain.features import FEATURES, MUSIC
from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.present.status import families_behind
from tastedb.recommend.items import usual_scope
from tastedb.recommend.subject import Subject
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, grouped, records

SCORES = ("item_accuracy", "recall", "genre_accuracy")


def user_summary(db: DuckDBPyConnection, user: str | int, brief: bool) -> Record:
    subject = Subject(db, user)
    return {
        "user_id": subject.user_id,
        "behind": families_behind(db),
        "main_scope": usual_scope(subject),
        "scopes": _scopes(subject),
        "unique": _unique(subject),
        "representative": _representative(subject),
        "profile": _profile(subject, brief),
    }


def _own(subject: Subject, table: str, rest: str = "", columns: str = "") -> list[Record]:
    own = f"FROM main.{table} WHERE user_id = {literal(subject.user_id)}"
    return records(subject.db, f"SELECT {columns or '* EXCLUDE user_id'} {own} {rest}")


def _scopes(subject: Subject) -> Record:
    """By scope: what its items are called, how many the user holds, and their taste measures."""
    measures = {row.pop("scope"): row for row in _own(subject, "taste_measures")}
    return {
        name: {"title": scope.title, "noun": scope.noun, "items": size} | measures.get(name, {})
        for name, size in subject.sizes.items()
        for scope in [subject.scopes[name]]
    }


def _unique(subject: Subject) -> Record:
    """By scope: whether the user is identifiable, and each method's fingerprint."""
    steps = grouped(_own(subject, "unique_fingerprints", "ORDER BY position"), "scope")
    found = grouped(_own(subject, "identifiability"), "scope")
    sizes = subject.db.sql("SELECT scope, count(*) FROM tastedb_core.crowds GROUP BY scope")
    users = dict(sizes.fetchall())
    return {
        scope: row | {"users": users[scope], "fingerprints": dict(grouped(steps[scope], "method"))}
        for scope in subject.scopes
        for row in found[scope]
    }


def _representative(subject: Subject) -> Record:
    """By scope and method: the scores, and the items from the heaviest down."""
    columns = f"scope, method, k, {', '.join(SCORES)}"
    scores = grouped(_own(subject, "representative_scores", columns=columns), "scope")
    picks = grouped(
        _own(subject, "representative_fingerprints", "ORDER BY -weight, item_id"), "scope"
    )

    def by_method(scope: str) -> Record:
        found, items = grouped(scores[scope], "method"), grouped(picks[scope], "method")
        return {
            method.name: row | {"items": items[method.name]}
            for method in REPRESENTATIVE_METHODS
            for row in found[method.name]
        }

    return {scope: by_method(scope) for scope in subject.scopes if scores[scope]}


def _profile(subject: Subject, brief: bool) -> Record:
    """The listening profile, which is empty for a user without listens."""
    if not (profiles := _own(subject, "profiles")):
        return {}
    by_listens = "ORDER BY listens DESC, value_id"
    if brief:
        top = f"QUALIFY row_number() OVER (PARTITION BY feature {by_listens}) <= 3 {by_listens}"
        supports, in_sets = _own(subject, "supports", top), []
        sequences = subject.script("present/best_sequences", most=1)
    else:
        supports = _own(subject, "supports", by_listens)
        in_sets = _own(subject, "monthly_supports", f"AND is_representative {by_listens}")
        by_support = "ORDER BY support DESC, len(value_ids) DESC, value_ids"
        sequences = _own(subject, "frequent_sequences", by_support)
    monthly_sets = grouped(in_sets, "month")
    [user], chosen = _own(subject, "users"), settings.read(subject.db)
    model = profiles[0] | {
        "timezone": user["timezone"] or chosen["timezone"],
        "last_listens": chosen["last_listens"],
        "supports": _by_feature(supports, FEATURES),
        "frequent_sequences": _by_feature(sequences, MUSIC),
        "sequence_thresholds": _own(subject, "sequence_thresholds", "ORDER BY feature"),
        "months": [
            month | {"representative": _by_feature(monthly_sets[month["month"]], MUSIC)}
            for month in _own(subject, "monthly_profiles", "ORDER BY month")
        ],
        "segments": records(subject.db, "FROM main.segments ORDER BY segment"),
    }
    return model | {"notes": list(_notes(model, has_own_zone=bool(user["timezone"])))}


def _by_feature(rows: Iterable[Record], features: Sequence[str]) -> dict[str, list[Record]]:
    groups = grouped(rows, "feature")
    return {feature: groups[feature] for feature in features}


def _notes(model: Record, *, has_own_zone: bool) -> Iterator[str]:
    if model["listens"] == model["last_listens"]:
        yield "The setting last_listens keeps this profile to their latest listens."
    if model["segment"] is None:
        yield "A segment needs a crowd: load other people's listens to see who listens alike."
    if unknown := [f"{feature}s" for feature in MUSIC if not model["supports"][feature]]:
        yield (
            f"These listens name no {' or '.join(unknown)}. "
            "`tastedb load FILE --as items` adds them from a table of songs."
        )
    if not model["supports"]["weekday"]:
        yield "These listens have no dates, which weekdays, time slots, sequences and months need."
    elif not model["supports"]["time_slot"]:
        yield "These listens have no time of day, which time slots and sequences need."
    elif not has_own_zone and model["timezone"] == "UTC":
        yield (
            "Days and hours are in UTC, as this user's time zone is unknown. "
            "To set it: `tastedb set timezone Europe/Paris`, or `tastedb load FILE --as users`."
        )
    for used in model["sequence_thresholds"]:
        if used["is_raised"]:
            yield (
                f"There are too many {used['feature']} sequences to list, so only those heard on "
                f"at least {used['minsup']:,} days are kept."
            )
