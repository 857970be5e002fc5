"""The representative fingerprints of a collection that is not loaded, in the stored space."""

import numpy as np
from duckdb import DuckDBPyConnection
from scipy import sparse

from tastedb.arrays import matrix
from tastedb.arrays.dtypes import Words
from tastedb.arrays.matrix import places_of
from tastedb.domain import settings
from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.pipeline.definitions import graph_of
from tastedb.pipeline.job import Job
from tastedb.pipeline.ledger import Ledger
from tastedb.pipeline.partitions import Partition
from tastedb.representative import tables
from tastedb.representative.jobs import single_threaded_blas
from tastedb.representative.picking import pick_all
from tastedb.representative.tastes import Inputs, Tastes
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record


@single_threaded_blas
def representative_fingerprints(
    db: DuckDBPyConnection, scope: str, items: dict[int, Record], seed: Words
) -> dict[str, list[Record]]:
    """By method, from `items` by their keys. Empty unless the scope's own are up to date."""
    graph = graph_of(db)
    step = graph.writer_of["tastedb_core.representative_items"]
    if not Ledger(db, graph).is_unchanged(step, scope):
        return {}
    with Partition.of_scope(scope).alone(db, step.inputs):
        job = Job(db, step, settings.read(db), scope)
        sql = scripts.text("representative/space_of_items", keys=list(items))
        space, keys = job.query(sql).to_arrow_table(), matrix.item_keys(job)
        if len(space) < 2:
            return {}
        held = sparse.csr_array(np.isin(keys, list(items))[None])
        neighbors = places_of(keys, tables.rows_of(space["neighbor_keys"]))
        # Only the user's own embeddings are read, so the other items count as having none.
        tastes = Tastes.of(held, seed, places_of(keys, space["item_key"]), neighbors)
        tastes = tastes._replace(neighbors=tastes.numbers[neighbors])
        no_greedy = np.empty(0, np.int32), np.empty(0, np.int32)
        picks = pick_all(Inputs(job, tastes, tables.rows_of(space["embedding"]).copy(), no_greedy))
    found = {}
    for method in REPRESENTATIVE_METHODS:
        _, columns, weights = picks[method.name]
        if len(columns) and not method.is_control:
            order = np.argsort(-weights, kind="stable")
            found[method.name] = [
                items[keys[columns[at]]] | {"weight": int(weights[at])} for at in order
            ]
    return found
