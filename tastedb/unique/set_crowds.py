"""The crowds of very many sets of items. Those with the same rarest item share a bit matrix."""

from functools import partial

import numpy as np

from tastedb.arrays.bits import ALL
from tastedb.arrays.containment import Index, fans_of, keep_fans
from tastedb.arrays.dtypes import Ints, Offsets, Spread, Words
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.matrix import Rows
from tastedb.unique.batches import FEWEST_USERS_PER_TASK, TASKS
from tastedb.unique.bit_matrix import FEWEST_SHARING, add_rows, bit_matrix, intersect


def set_crowds(index: Index, sets: Rows, spread: Spread) -> Ints:
    """For each of `sets`, none of which is empty, the users who hold all of it."""
    rarest = sets.values[sets.starts[:-1]]
    crowds = np.diff(index.item_starts).astype(np.int32)[rarest]
    order = np.flatnonzero((np.diff(sets.starts) > 1) & (crowds > 1))
    order = order[rarest[order].argsort()]
    chunk = max(FEWEST_USERS_PER_TASK, -(-len(order) // TASKS))
    parts = spread(partial(_count_part, index, sets, order), len(order), chunk)
    crowds[order] = np.concatenate([crowds[:0], *parts])
    return crowds


def _count_part(index: Index, sets: Rows, order: Offsets, first: int, stop: int) -> Ints:
    items = len(index.item_starts) - 1
    scratch = np.zeros(items, np.int32), np.empty(items, np.uint64)
    return _count(index, sets, order[first:stop], FEWEST_SHARING, *scratch)


@kernel
def _count(
    index: Index, sets: Rows, order: Offsets, fewest_sharing: int, row_of: Ints, fan_bits: Words
) -> Ints:
    """The crowd of each set in `order`, which goes by rarest item. The last two are scratch."""
    index, sets = borrowed((index, sets))
    (starts, values), crowds = sets, np.empty(len(order), np.int32)
    scratch, row_items = np.empty(len(index.user_starts), np.int32), np.empty_like(row_of)
    first = 0
    while first < len(order):
        rarest, stop, rows = values[starts[order[first]]], first, 0
        while stop < len(order) and values[starts[order[stop]]] == rarest:
            stop += 1
        for at in order[first : stop if stop - first >= fewest_sharing else first]:
            rows = add_rows(values[starts[at] : starts[at + 1]], rarest, row_of, row_items, rows)
        matrix = bit_matrix(index, row_items[:rows], fans_of(index, rarest), fan_bits)
        for at in range(first, stop):
            crowd, bits = fans_of(index, rarest), np.full(matrix.shape[1] if rows else 0, ALL)
            for item in values[starts[order[at]] + 1 : starts[order[at] + 1]]:
                if rows:
                    crowds[at] = intersect(bits, matrix[row_of[item] - 1])
                else:
                    crowd = keep_fans(index, item, crowd, scratch)
                    crowds[at] = len(crowd)
        for item in row_items[:rows]:
            row_of[item] = 0
        first = stop
    return crowds
