"""An audit's findings as one record."""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.pipeline.executors import Threads
from tastedb.pipeline.memory import Memory
from tastedb.privacy.mode import Mode
from tastedb.privacy.question import KNOWNS, Question, stored_attributes
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, records
from tastedb.warehouse.scopes import scopes_of

DISCLAIMER = (
    "This measures a few kinds of risk. It is no finding that the data is anonymous in law."
)
SETTINGS = ("seed", "min_play_seconds", "as_of", "timezone")
# A field of a scope's findings, with its table and that table's order.
LISTS = {
    "exposure": ("tastedb_core.exposure", "known NULLS LAST"),
    "exposure_by_size": ("audit_exposure_by_size", "min_items, known"),
    "singled_out": ("audit_risk", "known"),
    "by_size": ("audit_risk_by_size", "min_items, known"),
    "crowds": ("audit_crowds", "min_crowd"),
    "telling_items": ("audit_items", "rank"),
    "subsamples": ("audit_subsamples", "users"),
}


def findings(db: DuckDBPyConnection, scopes: Sequence[str], question: Question) -> Record:
    stored = stored_attributes(db)
    attributes = question.known_attributes(stored)
    audited = [_stored(db, scope, question.population) for scope in scopes]
    settings = [{key: scope.pop(key) for key in SETTINGS} for scope in audited]
    if question.population and all(scope["users"] >= question.population for scope in audited):
        raise UsageError(
            f"--population must be larger than the {min(s['users'] for s in audited):,} users "
            "that are here. For smaller ones, see the table audit_subsamples."
        )
    for scope in audited:
        if question.population or attributes != stored or question.known not in (None, *KNOWNS):
            scope |= _measured(db, scope["scope"], attributes, question)
        [asked] = (row for row in scope["exposure"] if row["known"] == question.known)
        scope["risk"] = asked[f"{question.basis}_share"]
        scope["at_risk"] = round(scope["risk"] * scope["users"])
    risk = max(scope["risk"] for scope in audited)
    return {
        "version": version("tastedb"),
        "settings": settings[0],
        "known": question.known,
        "basis": question.basis,
        "attributes": attributes,
        "attributes_not_known": [name for name in stored if name not in attributes],
        "population": question.population,
        "risk": risk,
        "max_risk": question.max_risk,
        "is_over_limit": question.max_risk is not None and risk > question.max_risk,
        "scopes": audited,
        "linkage": records(db, "FROM audit_linkage ORDER BY test, level"),
        "disclaimer": DISCLAIMER,
    }


def document_facts(db: DuckDBPyConnection, found: Record) -> Record:
    """What the printed audit tells beside the findings, for the scope with the highest risk."""
    from tastedb.privacy import attacks, release

    scope = max(found["scopes"], key=lambda scope: scope["risk"])
    Memory(db).for_arrays("audit", scope["scope"])
    has_control = scope["users"] >= Mode().k
    population = release.read(db, scope["scope"], Mode())[0] if has_control else None
    return {
        "date": datetime.now(UTC).date().isoformat(),
        "sources": records(db, scripts.text("privacy/sources")),
        "attacks": population and attacks.on_unprotected(population),
    }


def _stored(db: DuckDBPyConnection, scope: str, population: int | None) -> Record:
    own = f"WHERE scope = {literal(scope)}"
    [found] = records(db, f"FROM audit_scopes {own}")
    for name, (table, order) in LISTS.items():
        found[name] = records(db, f"SELECT * EXCLUDE (scope) FROM {table} {own} ORDER BY {order}")
    known = scopes_of(db)[scope]
    found |= {"noun": known.noun, "title": known.title}
    found["hiding_accounts"] = records(db, scripts.text("privacy/hiding_accounts", scope=scope))
    found["exposure_extrapolation"], found["extrapolation"] = [], None
    trend = records(db, f"FROM tastedb_core.trends {own}")
    if trend and population and population > found["users"]:
        factor = population / found["users"]
        found["extrapolation"] = {
            "population": population,
            "extrapolated_share": found["identifiable_share"] * factor ** trend[0]["exponent"],
            "error_from_a_tenth": trend[0]["error_from_a_tenth"],
        }
    return found


def _measured(
    db: DuckDBPyConnection, scope: str, attributes: list[str], question: Question
) -> Record:
    """The tables answer the default question. Another is measured now, and is not stored."""
    from tastedb.privacy.risk import Risk

    Memory(db).for_arrays("audit", scope)
    risk = Risk(db, scope, attributes, Threads.of(db).map, question.known)
    return {
        "exposure": risk.totals(),
        "exposure_by_size": risk.by_size(),
        "exposure_extrapolation": risk.extrapolation(question.population or 0, with_worst=True),
    }
