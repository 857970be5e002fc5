"""Verifies a guarantee on a table of users and items, knowing nothing of how it was made."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from tastedb.arrays.containment import crowds_of, index_of
from tastedb.arrays.dtypes import Array
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Matrix, from_pairs
from tastedb.domain.errors import TasteError
from tastedb.warehouse import scripts

STEPS_ALLOWED = 5_000_000_000
STEPS_PER_ROW = 10_000
EXAMPLES = "SELECT user_id FROM checked_users SEMI JOIN exposed USING (holder) ORDER BY 1 LIMIT 5"


@dataclass(frozen=True)
class Verdict:
    users: int
    items: int
    pairs: int
    exposed_users: int
    """Users for whose set the guarantee fails."""
    examples: list[str]
    """The first few of them."""


def check(db: DuckDBPyConnection, table: str, k: int, known: int | None) -> Verdict:
    """`table` has `user_id` and `item_id`, neither of them null."""
    [(users, items, pairs)] = scripts.run(db, "privacy/check", table=scripts.Sql(table))
    if known is None or not pairs:
        exposed = db.sql(f"SELECT holder FROM checked_groups WHERE members < {k}").to_arrow_table()
    else:
        numbers = db.sql("FROM checked_pairs").fetchnumpy()
        held = from_pairs(numbers["holder"], numbers["item"], users, items)
        exposed = pa.table({"holder": _exposed(held, k, known)})
    db.register("exposed", exposed)
    examples = [user for (user,) in db.sql(EXAMPLES).fetchall()]
    return Verdict(users, items, pairs, len(exposed), examples)


def minority_rows(db: DuckDBPyConnection, untrue: str) -> int:
    """After `check`: the `untrue` rows whose item is not held by most of their group."""
    return scripts.run(db, "privacy/minority_rows", untrue=scripts.Sql(untrue))[0][0]


def _exposed(held: Matrix, k: int, known: int) -> Array:
    """Users with `known` items or fewer that under k sets hold. Fewer items are tried first."""
    is_open = np.ones(len(held.user_starts) - 1, np.bool_)
    if known > 2:
        # Where k users hold a whole set they hold every part of it, however many parts it has.
        is_open = crowds_of(index_of(held), held.user_starts, held.user_items) < k
    was_open, everyone = is_open.copy(), np.arange(len(is_open), dtype=np.int32)
    steps = STEPS_ALLOWED + STEPS_PER_ROW * len(held.user_items)
    for depth in range(1, min(known, np.diff(held.user_starts).max()) + 1):
        steps = _close_exposed(held, everyone, is_open, k, depth, steps)
        if steps < 0:
            raise TasteError(f"There are too many combinations of {depth} items to check.")
    return np.flatnonzero(was_open & ~is_open)


@kernel
def _close_exposed(
    held: Matrix, everyone: Array, is_open: Array, k: int, depth: int, steps: int
) -> int:
    """Walk the combinations of up to `depth` items that an open user holds, in ascending order.

    A node is the users who hold a combination, its last item, and how many more may follow.
    Clears `is_open`, a flag per user, for the holders of a combination that fewer than k hold.
    Gives the steps that are left.
    """
    starts, items = held.user_starts, held.user_items
    counts = np.zeros(len(held.item_starts), np.int64)
    free, seen = np.zeros(len(counts), np.int64), np.zeros(len(counts), np.int64)
    nodes = [(everyone, np.int64(-1), depth)]
    while len(nodes) and steps >= 0:
        users, last, more = nodes.pop()
        any_open = False
        for user in users:
            any_open |= is_open[user]
        if not any_open:
            continue
        distinct = total = 0
        for user in users:
            at = starts[user + 1] - 1
            while at >= starts[user] and items[at] > last:
                seen[distinct] = items[at]
                distinct += counts[items[at]] == 0
                counts[items[at]] += 1
                total += 1
                at -= 1
        steps -= total + len(users)
        holders, end = np.empty(total if more > 1 else 0, np.int32), 0
        for item in seen[: distinct if more > 1 else 0]:
            free[item], end = end, end + counts[item]
            nodes.append((holders[free[item] : end], item, more - 1))
        for user in users:
            at = starts[user + 1] - 1
            while at >= starts[user] and items[at] > last:
                if counts[items[at]] < k:
                    is_open[user] = False
                if more > 1:
                    holders[free[items[at]]] = user
                    free[items[at]] += 1
                at -= 1
        for item in seen[:distinct]:
            counts[item] = 0
    return steps
