"""The containment query as an ibis expression. One question does not repay building an index."""

import ibis
from ibis import _
from ibis.backends.duckdb import Backend

from tastedb.domain.errors import UsageError


def holders(backend: Backend, items: list[str], scope: str) -> ibis.Table:
    def core(name: str) -> ibis.Table:
        return backend.table(name, database="tastedb_core")

    held = core("holdings").filter(_.scope == scope)
    known = core("catalogue").semi_join(held, "item_key")
    named = known.filter(_.item_id.isin(items) | _.item_name.isin(items))
    candidates = named.select("item_key", "item_id", "item_name").to_pyarrow().to_pylist()
    keys = {_key_of(item, candidates, scope) for item in items}
    if keys:
        held = held.filter(_.item_key.isin(keys))
    holding_all = held.group_by("user_key").agg(held=_.count()).filter(_.held >= len(keys))
    return core("users").semi_join(holding_all, "user_key").select("user_id").order_by("user_id")


def _key_of(item: str, candidates: list[dict[str, str]], scope: str) -> str:
    for column in ("item_id", "item_name"):
        matches = [candidate for candidate in candidates if candidate[column] == item]
        if len(matches) > 1:
            ids = ", ".join(sorted(repr(match["item_id"]) for match in matches))
            raise UsageError(f"Several items are called {item!r}. Give one of the ids {ids}.")
        if matches:
            return matches[0]["item_key"]
    raise UsageError(f"No item in {scope} has the id or name {item!r}, as of the last refresh.")
