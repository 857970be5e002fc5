"""The step that finds unique fingerprints: ibis settles the easy users, and kernels the rest."""

import ibis
import numpy as np
import pyarrow as pa
from ibis import _

from tastedb.arrays import containment, matrix
from tastedb.domain.methods import GREEDY, UNIQUE_METHODS, UniqueMethod
from tastedb.pipeline.expressions import Expressions
from tastedb.pipeline.job import Job
from tastedb.unique import batches


def find_fingerprints(job: Job) -> None:
    tables = Expressions(job)
    held = matrix.of_scope(job)
    items = matrix.rarest_items(held)
    rarest = {
        "user": np.arange(len(items), dtype=np.int32),
        "item_key": matrix.item_keys(job)[items],
        "fans": np.diff(held.item_starts).astype(np.int32)[items],
    }
    users = tables["scope_users"].join(tables.keep("rarest", pa.table(rarest)), "user")
    # An item that nobody else holds is a whole greedy fingerprint.
    alone = users.filter(_.fans == 1).mutate(crowd=_.fans, position=ibis.literal(1, "int32"))
    searched, found = _search(tables, GREEDY, users.filter(_.fans > 1).mutate(greedy_size=0))
    tables.write("crowds", *(part.select("user_key", "crowd") for part in (alone, searched)))
    greedy = tables.keep("greedy", found.union(alone.select(*found.columns)))
    _write(tables, GREEDY, greedy)

    sizes = greedy.filter(_.crowd == 1).select("user_key", greedy_size="position")
    identifiable = tables["scope_users"].join(sizes, "user_key")
    for method in UNIQUE_METHODS:
        if method.shrinks_greedy:
            _write(tables, method, _shrunk(tables, method, identifiable, greedy))
        elif method is not GREEDY:
            _write(tables, method, _search(tables, method, identifiable)[1])


def _shrunk(
    tables: Expressions, method: UniqueMethod, identifiable: ibis.Table, greedy: ibis.Table
) -> ibis.Table:
    # Greedy finds an item of one's own if there is any, so one or two items are a minimum.
    searched, smaller = _search(tables, method, identifiable.filter(_.greedy_size > 2))
    best = smaller.union(greedy.anti_join(smaller, "user_key"))
    return best.mutate(is_proven=_.user_key.notin(searched.filter(~_.is_proven).user_key))


def _search(
    tables: Expressions, method: UniqueMethod, users: ibis.Table
) -> tuple[ibis.Table, ibis.Table]:
    """A row for each of `users`, and a row for each item of their fingerprints."""
    job, columns = tables.job, ("user_key", "user", "seed", _.greedy_size.cast("int32"))
    keys, *waiting = job.db.execute(ibis.to_sql(users.select(*columns))).fetchnumpy().values()
    index, queue = containment.of_scope(job), batches.Queue(*waiting)
    order = batches.order_of(method, index, queue)
    keys, queue = keys[order], batches.Queue._make(column[order] for column in queue)
    batch = batches.search(method.kernel, index, queue, job.map)
    sizes, firsts = np.diff(batch.starts), batch.starts[:-1].astype(np.int32)
    searched = {"user_key": keys, "crowd": batch.crowd, "is_proven": batch.is_proven}
    found = {
        "user_key": keys.repeat(sizes),
        "position": np.arange(1, len(batch.items) + 1, dtype=np.int32) - firsts.repeat(sizes),
        "item_key": matrix.item_keys(job)[batch.items],
        "crowd": batch.prefix_crowds,
    }
    return tables.keep("searched", pa.table(searched)), tables.keep("found", pa.table(found))


def _write(tables: Expressions, method: UniqueMethod, items: ibis.Table) -> None:
    tables.write("unique_items", items.mutate(method=ibis.literal(method.name)))
