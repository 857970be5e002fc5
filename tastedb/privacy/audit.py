"""The audit's tables as one record, with an extrapolation and a limit if they are asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.privacy.mode import require_share, require_whole
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, records

DISCLAIMER = (
    "This measures a few kinds of risk. It is no finding that the data is anonymous in law."
)
BASES = ("worst", "random")
SETTINGS = ("seed", "min_play_seconds", "as_of", "timezone")
LISTS = {
    "singled_out": "audit_risk WHERE {own} ORDER BY known",
    "by_size": "audit_risk_by_size WHERE {own} ORDER BY min_items, known",
    "crowds": "audit_crowds WHERE {own} ORDER BY min_crowd",
    "telling_items": "audit_items WHERE {own} ORDER BY rank",
    "subsamples": "audit_subsamples WHERE {own} ORDER BY users",
}


@dataclass(frozen=True)
class Question:
    known: int | None = None
    """None stands for all of a user's items."""
    basis: str = "worst"
    max_risk: float | None = None
    population: int | None = None

    def __post_init__(self) -> None:
        require_whole("known", self.known, least=1)
        require_whole("population", self.population, least=2, most=10**10)
        require_share("max-risk", self.max_risk)
        if self.basis not in BASES:
            raise UsageError(f"--basis takes worst or random, not {self.basis!r}.")
        if self.basis == "random" and self.known is None:
            raise UsageError("--basis random needs --known, the number of items drawn.")


def findings(db: DuckDBPyConnection, scopes: Sequence[str], question: Question) -> Record:
    audited = [_of_scope(db, scope, question) for scope in scopes]
    settings = [{key: scope.pop(key) for key in SETTINGS} for scope in audited]
    if question.population and all(scope["users"] >= question.population for scope in audited):
        raise UsageError(
            f"--population must be larger than the {min(s['users'] for s in audited):,} users "
            "that are here. For smaller ones, see the table audit_subsamples."
        )
    risk = max(scope["risk"] for scope in audited)
    return {
        "version": version("tastedb"),
        "settings": settings[0],
        "known": question.known,
        "basis": question.basis,
        "population": question.population,
        "risk": risk,
        "max_risk": question.max_risk,
        "is_over_limit": question.max_risk is not None and risk > question.max_risk,
        "scopes": audited,
        "linkage": records(db, "FROM audit_linkage ORDER BY test, level"),
        "disclaimer": DISCLAIMER,
    }


def _of_scope(db: DuckDBPyConnection, scope: str, question: Question) -> Record:
    own = f"scope = {literal(scope)}"
    [found] = records(db, f"FROM audit_scopes WHERE {own}")
    asked = {"scope": scope, "known": question.known, "basis": question.basis}
    [(found["at_risk"],)] = scripts.run(db, "privacy/at_risk", **asked)
    found["risk"] = found["at_risk"] / found["users"]
    for name, rows in LISTS.items():
        found[name] = records(db, f"SELECT * EXCLUDE (scope) FROM {rows.format(own=own)}")
    trend = records(db, f"FROM tastedb_core.trends WHERE {own}")
    found["extrapolation"] = None
    if trend and question.population and question.population > found["users"]:
        factor = question.population / found["users"]
        found["extrapolation"] = {
            "population": question.population,
            "extrapolated_share": found["identifiable_share"] * factor ** trend[0]["exponent"],
            "error_from_a_tenth": trend[0]["error_from_a_tenth"],
        }
    return found
