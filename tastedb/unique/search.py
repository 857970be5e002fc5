"""The three searches: relational rounds settle the easy users, and a UDF takes the rest."""

import threading
from typing import Any

import ibis
from ibis import _

from tastedb import collections
from tastedb.collections import Numbers
from tastedb.pipeline.expressions import Expressions
from tastedb.pipeline.job import Job
from tastedb.unique import containment, greedy, minimum, random_order
from tastedb.unique.trails import Trails
from tastedb.unique.udf import Kernel, search_udf


def find_greedy(job: Job) -> None:
    tables = Expressions(job)
    rarest = tables["scope_items"].select("item_key", "fans", rarest_item="item")
    users = tables["scope_users"].join(rarest, "rarest_item")
    alone = users.filter(_.fans == 1)
    held, local = collections.of_scope(job), threading.local()

    def kernel(users: Numbers, _: Any, trails: Trails) -> None:
        if not hasattr(local, "workspace"):
            local.workspace = greedy.workspace(held)
        greedy.search(held, users, local.workspace, trails)

    found = _search(tables, kernel, users.filter(_.fans > 1), "fans")
    tables.write("crowds", alone.select("user_key", crowd="fans"), _verdicts(found, "crowd"))
    first_items = alone.select("user_key", "item_key", crowd="fans", position=ibis.literal(1))
    tables.write("greedy_items", first_items, _positions(found))


def find_random(job: Job) -> None:
    tables, index = Expressions(job), containment.of_scope(job)
    users = tables["scope_users"].semi_join(tables["crowds"].filter(_.crowd == 1), "user_key")

    def kernel(users: Numbers, seeds: Any, trails: Trails) -> None:
        random_order.search(index, users, seeds, trails)

    tables.write("random_items", _positions(_search(tables, kernel, users, "seed")))


def find_minimum(job: Job) -> None:
    tables, index = Expressions(job), containment.of_scope(job)
    greedy_items = tables["greedy_items"].drop("scope")
    # Greedy finds an item of one's own if there is any, so one or two items are a minimum.
    longer = greedy_items.filter(_.crowd == 1, _.position > 2).select("user_key", "position")

    def kernel(users: Numbers, sizes: Any, trails: Trails) -> None:
        minimum.search(index, users, sizes.astype("int32"), minimum.BUDGET, trails)

    found = _search(tables, kernel, tables["scope_users"].join(longer, "user_key"), "position")
    unbeaten = greedy_items.anti_join(found.filter(_.trail.length() > 0), "user_key")
    tables.write("minimum_items", unbeaten, _positions(found))
    tables.write("unproven_minima", found.filter(_.verdict == 0).select("user_key"))


def _search(tables: Expressions, kernel: Kernel, users: ibis.Table, value: str) -> ibis.Table:
    """Each user's `trail` and `verdict`."""
    queue = tables.keep(
        "queue", users.order_by("rarest_item", "user").select("user_key", "user", value)
    )
    with search_udf(tables.job, kernel, tables.count(queue)) as udf:
        found = queue.select("user_key", found=udf(queue.user, queue[value].cast("uint64")))
        return tables.keep("found", found).unpack("found")


def _verdicts(found: ibis.Table, name: str) -> ibis.Table:
    return found.select("user_key", found.verdict.name(name))


def _positions(found: ibis.Table) -> ibis.Table:
    return found.select("user_key", step=_.trail.unnest()).unpack("step")
