from collections.abc import Iterable

from tastedb.domain.methods import UNIQUE_METHODS, Method
from tastedb.domain.scopes import BUILT_IN
from tastedb.pipeline.step import PythonStep, Table, enum

SCOPE = ("holdings", "scope_users", "scope_items")
SCOPE_LABEL = f"scope {enum(BUILT_IN)}"
USER = "scope VARCHAR, user_key INTEGER"


def by_method(methods: Iterable[Method]) -> str:
    """The first columns of a table with rows for each scope, user and method."""
    return f"{SCOPE_LABEL}, user_key INTEGER, method {enum(m.name for m in methods)}"


STEPS = [
    PythonStep(
        name="unique_fingerprints",
        call="tastedb.unique.search:find_fingerprints",
        also_calls=tuple(method.kernel for method in UNIQUE_METHODS),
        reads=SCOPE,
        writes=(
            Table("crowds", f"{USER}, crowd INTEGER", key=("scope", "user_key")),
            # `is_proven` is null for a method that does not look for the smallest fingerprint.
            Table(
                "unique_items",
                f"{by_method(UNIQUE_METHODS)}, position INTEGER, item_key INTEGER, crowd INTEGER,"
                " is_proven BOOLEAN",
            ),
        ),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="mainstreaminess",
        call="tastedb.unique.mainstreaminess:measure",
        reads=SCOPE,
        writes=(Table("mainstreaminess", f"{USER}, mainstreaminess DOUBLE"),),
        per="scope",
    ),
    PythonStep(
        name="cohorts",
        call="tastedb.unique.cohorts:find_identifiable_within",
        reads=(*SCOPE, "crowds", "user_attributes"),
        # The users who are identifiable in their cohort, though not among everyone.
        writes=(Table("identifiable_within", f"{USER}, attribute VARCHAR"),),
        per="scope",
        maps_users=True,
    ),
]
