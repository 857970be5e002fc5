from tastedb.pipeline.step import PythonStep, Table

SCOPE = ("holdings", "scope_users", "scope_items")
USER = "scope VARCHAR, user_key INTEGER"


def fingerprints(name: str) -> Table:
    columns = f"{USER}, position INTEGER, item_key INTEGER, crowd INTEGER"
    return Table(name, columns, key=("scope", "user_key", "position"))


STEPS = [
    PythonStep(
        name="greedy",
        call="tastedb.unique.search:find_greedy",
        reads=SCOPE,
        writes=(
            Table("crowds", f"{USER}, crowd INTEGER", key=("scope", "user_key")),
            fingerprints("greedy_items"),
        ),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="random",
        call="tastedb.unique.search:find_random",
        reads=(*SCOPE, "crowds"),
        writes=(fingerprints("random_items"),),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="minimum",
        call="tastedb.unique.search:find_minimum",
        reads=(*SCOPE, "greedy_items"),
        writes=(
            fingerprints("minimum_items"),
            Table("unproven_minima", USER, key=("scope", "user_key")),
        ),
        per="scope",
        maps_users=True,
    ),
]
