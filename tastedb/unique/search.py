"""The three searches: relational rounds settle the easy users, and a UDF takes the rest."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import ibis
import numpy as np
import pyarrow as pa
from ibis import _

from tastedb.arrays import containment
from tastedb.arrays import matrix as collections
from tastedb.arrays.dtypes import Ints
from tastedb.arrays.matrix import Matrix
from tastedb.pipeline.expressions import Expressions
from tastedb.pipeline.job import Job
from tastedb.unique import greedy, minimum, random_order
from tastedb.unique.trails import Search, Trails
from tastedb.unique.udf import search_udf

_thread = threading.local()


def find_greedy(job: Job) -> None:
    tables = Expressions(job)
    rarest = tables["scope_items"].select("item_key", "fans", rarest_item="item")
    users = tables["scope_users"].join(rarest, "rarest_item")
    alone = users.filter(_.fans == 1)
    kernel = partial(_greedy, collections.of_scope(job))
    found = _search(tables, kernel, users.filter(_.fans > 1), "fans")
    crowds = found.select("user_key", crowd="verdict")
    tables.write("crowds", alone.select("user_key", crowd="fans"), crowds)
    first_items = alone.select("user_key", "item_key", crowd="fans", position=ibis.literal(1))
    tables.write("greedy_items", first_items, _positions(found))


def _greedy(held: Matrix, users: Ints, fans: Any, trails: Trails) -> None:
    space = getattr(_thread, "workspace", None)
    if not space or len(space.row_of) != len(held.item_starts) - 1:
        space = _thread.workspace = greedy.workspace(held)
    greedy.search(held, users, space, trails)


def find_random(job: Job) -> None:
    tables = Expressions(job)
    users = tables["scope_users"].semi_join(tables["crowds"].filter(_.crowd == 1), "user_key")
    kernel = partial(random_order.search, containment.of_scope(job))
    tables.write("random_items", _positions(_search(tables, kernel, users, "seed")))


def find_minimum(job: Job) -> None:
    tables = Expressions(job)
    greedy_items = tables["greedy_items"].drop("scope")
    # Greedy finds an item of one's own if there is any, so one or two items are a minimum.
    longer = greedy_items.filter(_.crowd == 1, _.position > 2).select("user_key", "position")
    kernel = partial(_minimum, containment.of_scope(job))
    found = _search(tables, kernel, tables["scope_users"].join(longer, "user_key"), "position")
    unbeaten = greedy_items.anti_join(found.filter(_.trail.length() > 0), "user_key")
    tables.write("minimum_items", unbeaten, _positions(found))
    tables.write("unproven_minima", found.filter(_.verdict == 0).select("user_key"))


def _minimum(index: containment.Index, users: Ints, sizes: Any, trails: Trails) -> None:
    minimum.search(index, users, sizes.astype(np.int32), minimum.BUDGET, trails)


def _search(
    tables: Expressions, kernel: Callable[..., None], users: ibis.Table, value: str
) -> ibis.Table:
    """Each user's `trail` and `verdict`."""
    job = tables.job
    search = Search(kernel, collections.of_scope(job), job.shared("keys", lambda: _item_keys(job)))
    in_order = users.order_by("rarest_item", "user")
    queue = tables.keep("queue", in_order.select("user_key", "user", value=_[value].cast("uint64")))
    if (waiting := tables.count(queue)) and job.cluster:
        # A UDF's 2,048 rows at a time are too few to send away.
        rows = job.arrays("FROM queue")
        parts = job.map(*search.tasks(rows["user"], rows["value"]), chunk=1)
        found = pa.table({"user_key": rows["user_key"], "found": pa.chunked_array(parts)})
        return tables.keep("found", found).unpack("found")
    with search_udf(job, search, waiting) as udf:
        found = queue.select("user_key", found=udf(queue.user, queue.value))
        return tables.keep("found", found).unpack("found")


def _item_keys(job: Job) -> Ints:
    return job.arrays("SELECT item_key FROM tastedb_core.scope_items ORDER BY item")["item_key"]


def _positions(found: ibis.Table) -> ibis.Table:
    return found.select("user_key", step=_.trail.unnest()).unpack("step")
