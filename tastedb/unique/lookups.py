"""Questions about one scope that are put to `holdings` directly, and need no index."""

from typing import TYPE_CHECKING, NamedTuple

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.domain.names import fold
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record, grouped, records

if TYPE_CHECKING:
    import ibis
    from scipy import sparse

    from tastedb.arrays.dtypes import Array


class LabelledMatrix(NamedTuple):
    matrix: sparse.csr_array
    """Users by items, with a float32 one where the user holds the item."""
    user_ids: Array
    item_ids: Array


def find_items(db: DuckDBPyConnection, texts: list[str], scope: str) -> dict[str, Record]:
    """The item of the scope that each text stands for. Texts that stand for none are left out."""
    arguments = {"texts": texts, "folded": list(map(fold, texts)), "scope": scope}
    found = grouped(records(db, scripts.text("unique/find_items", **arguments)), "text")
    for text, matches in found.items():
        if len(matches) > 1:
            ids = ", ".join(repr(match["item_id"]) for match in matches)
            raise UsageError(f"Several items are called {text!r}. Give one of the ids {ids}.")
    return {text: item for text, [item] in found.items()}


def holders(db: DuckDBPyConnection, texts: list[str], scope: str) -> ibis.Table:
    import ibis
    from ibis import _

    found = find_items(db, texts, scope)
    if unknown := [text for text in texts if text not in found]:
        raise UsageError(
            f"No item in {scope} has the id or name {unknown[0]!r}, as of the last refresh."
        )
    backend = ibis.duckdb.from_connection(db)
    held = backend.table("holdings", database="tastedb_core").filter(_.scope == scope)
    if keys := {item["item_key"] for item in found.values()}:
        held = held.filter(_.item_key.isin(keys))
    holding_all = held.group_by("user_key").agg(held=_.count()).filter(_.held >= len(keys))
    users = backend.table("users", database="tastedb_core")
    return users.semi_join(holding_all, "user_key").select("user_id").order_by("user_id")


def labelled_matrix(db: DuckDBPyConnection, scope: str) -> LabelledMatrix:
    from tastedb.arrays import matrix

    def fetch(sql: str) -> list[Array]:
        return list(db.execute(sql, [scope]).fetchnumpy().values())

    held = "tastedb_core.holdings WHERE scope = ?"
    pairs, places, ids = fetch(f"SELECT user_key, item_key FROM {held}"), [], []
    for kind, table, wanted in zip(("user", "item"), ("users", "catalogue"), pairs, strict=True):
        present = f"tastedb_core.{table} WHERE {kind}_key IN (SELECT {kind}_key FROM {held})"
        keys, names = fetch(f"SELECT {kind}_key, {kind}_id FROM {present} ORDER BY id_order")
        places.append(matrix.places_of(keys, wanted))
        ids.append(names)
    (users, items), (user_ids, item_ids) = places, ids
    if not len(users):
        raise UsageError(f"There is no data for {scope}, as of the last refresh.")
    built = matrix.from_pairs(users, items, len(user_ids), len(item_ids))
    return LabelledMatrix(matrix.to_sparse(built), user_ids, item_ids)
