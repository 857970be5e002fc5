"""Who is identifiable within a cohort, the users with one value of an attribute.

Whoever is identifiable among everyone is so within any cohort, so only the others are searched.
"""

from functools import partial

import numpy as np
import pyarrow as pa

from tastedb.arrays import containment, matrix
from tastedb.arrays.containment import Index, fans_of, holds
from tastedb.arrays.dtypes import Flags, Ints
from tastedb.arrays.kernels import kernel
from tastedb.pipeline.job import Job
from tastedb.warehouse import scripts

USERS_PER_TASK = 8192
NO_COHORT, END = 0, -1


def find_identifiable_within(job: Job) -> None:
    attributes = job.query("SELECT DISTINCT attribute FROM tastedb_core.user_attributes").fetchall()
    for (attribute,) in sorted(attributes):
        members = job.query(scripts.text("unique/cohort_members", attribute=attribute))
        members = members.to_arrow_table().combine_chunks()
        keys, users, crowds = (column.to_numpy() for column in members.columns[:3])
        if not len(hidden := np.flatnonzero(crowds > 1)):
            continue
        index = containment.of_scope(job)
        cohorts = np.full(len(index.user_starts) - 1, NO_COHORT, np.int32)
        cohorts[users] = members["value"].chunk(0).dictionary_encode().indices.to_numpy() + 1
        hidden = hidden[matrix.rarest_items(matrix.of_scope(job))[users[hidden]].argsort()]
        task = partial(_are_alone, index, cohorts, int(cohorts.max()) + 1, users[hidden])
        found = keys[hidden[np.concatenate(job.map(task, len(hidden), USERS_PER_TASK))]]
        rows = {"user_key": np.sort(found), "attribute": pa.repeat(attribute, len(found))}
        job.write("identifiable_within", rows)


@kernel
def _are_alone(
    index: Index, cohorts: Ints, cohort_count: int, users: Ints, first: int, stop: int
) -> Flags:
    """For `users[first:stop]`, whether nobody else in their cohort holds all their items.

    `users` are in order of their rarest item. Its fans are linked into one list for each cohort,
    in order of number and so the largest collections first.
    """
    is_alone, rarest, starts = np.ones(stop - first, np.bool_), -1, index.user_starts
    heads, following = np.empty(cohort_count, np.int32), np.empty(len(cohorts), np.int32)
    for at in range(first, stop):
        user = users[at]
        items = index.user_items[starts[user] : starts[user + 1]]
        fans = fans_of(index, items[0])
        if items[0] != rarest:
            rarest = items[0]
            for fan in fans:
                heads[cohorts[fan]] = END
            for place in range(len(fans) - 1, -1, -1):
                following[place], heads[cohorts[fans[place]]] = heads[cohorts[fans[place]]], place
        place = heads[cohorts[user]]
        while place != END and is_alone[at - first]:
            rival, shared = fans[place], 1
            if rival > user and starts[rival + 1] - starts[rival] < len(items):
                break
            while shared < len(items) and holds(index, rival, items[shared]):
                shared += 1
            is_alone[at - first] = rival == user or shared < len(items)
            place = following[place]
    return is_alone
