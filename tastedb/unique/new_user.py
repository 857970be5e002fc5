"""The unique fingerprints that a collection would have if it were loaded as one more user."""

import numpy as np
from duckdb import DuckDBPyConnection

from tastedb.arrays import containment, matrix
from tastedb.arrays.dtypes import Words
from tastedb.domain.methods import GREEDY, UNIQUE_METHODS
from tastedb.pipeline.executors import Threads
from tastedb.unique.batches import FingerprintBatch, Queue, search
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record


def unique_fingerprints(
    db: DuckDBPyConnection, scope: str, items: dict[int, Record], unknown: list[Record], seed: Words
) -> Record:
    """`items` are by their keys. Nobody else holds those in `unknown`."""
    sql = scripts.text("unique/fans_of_items", scope=scope, keys=list(items))
    others, keys = db.execute(sql).fetchnumpy().values()
    places = matrix.places_of(np.array(list(items), np.int32), keys)
    held = [*items.values(), *unknown]
    fans = np.bincount(places, minlength=len(held))
    order = sorted(range(len(held)), key=lambda place: (fans[place], held[place]["item_id"]))
    # The new user is user 0. What the others hold besides these items makes no difference.
    users = np.append(np.zeros(len(held)), others + 1)
    columns = np.argsort(order)[np.append(np.arange(len(held)), places)]
    index = containment.index_of(matrix.from_pairs(users, columns, int(users.max()) + 1, len(held)))

    def find(kernel: str, greedy_size: int) -> FingerprintBatch:
        queue = Queue(np.zeros(1, np.int32), seed, np.full(1, greedy_size, np.int32))
        return search(kernel, index, queue, Threads(1).map)

    greedy = find(GREEDY.kernel, 0)
    size, fingerprints, is_proven = len(greedy.items), {}, None
    for method in UNIQUE_METHODS if size else ():
        is_settled = method is GREEDY or (method.shrinks_greedy and size <= 2)
        found = greedy if is_settled else find(method.kernel, size)
        if method.shrinks_greedy:
            is_proven = is_proven or is_settled or bool(found.is_proven[0])
        found = found if len(found.items) else greedy
        fingerprints[method.name] = [
            held[order[item]] | {"crowd": int(crowd)}
            for item, crowd in zip(found.items, found.prefix_crowds, strict=True)
        ]
    crowd = int(greedy.crowd[0])
    verdict = {"items": len(held), "crowd": crowd, "is_identifiable": crowd == 1}
    return verdict | {"is_proven": is_proven, "unique": fingerprints}
