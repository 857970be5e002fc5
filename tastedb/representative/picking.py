"""Runs every representative method over shards of users.

A method's kernel is `pick(shard, medoids, extra)`. It gives an array beside `shard.items` with the
weight of each item that it picks, and ABSENT for the others. `medoids` is that array from
k-medoids, which sets each user's k, and `extra` is what the method's `prepare(inputs)` gave. A
kernel may run in another process, so it changes none of its arguments.
"""

from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np

from tastedb.arrays.dtypes import Offsets
from tastedb.domain.methods import KMEDOIDS, REPRESENTATIVE_METHODS, RepresentativeMethod
from tastedb.representative.tastes import Inputs, Picks, Tastes


def pick_all(inputs: Inputs) -> dict[str, Picks]:
    """Everyone's fingerprints, by the name of the method."""
    extras = {
        method: resolve_name(method.prepare)(inputs) if method.prepare else None
        for method in REPRESENTATIVE_METHODS
    }
    cuts = inputs.tastes.cuts()
    shards = inputs.job.map(partial(_pick_shard, inputs.tastes, extras, cuts), len(cuts) - 1, 1)
    return {
        name: Picks._make(map(np.concatenate, zip(*(s.pop(name) for s in shards), strict=True)))
        for name in list(shards[0])
    }


def _pick_shard(
    tastes: Tastes, extras: dict[RepresentativeMethod, Any], cuts: Offsets, first: int, stop: int
) -> dict[str, Picks]:
    shard = tastes.shard(cuts[first], cuts[stop])
    medoids = resolve_name(KMEDOIDS.kernel)(shard, None, extras[KMEDOIDS])
    return {
        method.name: shard.picks(
            medoids if method == KMEDOIDS else resolve_name(method.kernel)(shard, medoids, extra)
        )
        for method, extra in extras.items()
    }
