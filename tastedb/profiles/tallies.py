"""Counts one feature's values in periods of listening, and gives each period's indicators."""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.dtypes import Doubles, Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.arrays.sorting import sort_into
from tastedb.profiles.days import NONE


class Tallies(NamedTuple):
    """Period p has the values from `starts[p]` to `starts[p + 1]` of `keys` and `listens`.

    The other arrays have an entry for each period, which means nothing if it has no values.
    """

    starts: Offsets
    keys: Ints
    listens: Offsets
    totals: Offsets
    nats: Doubles
    """Its entropy, before scaling."""
    top_keys: Ints
    thresholds: Offsets
    """The listens that a value needs to be representative."""


def tally(
    values: Ints, weights: Offsets, id_orders: Ints, periods: Offsets, start: int, stop: int
) -> Tallies:
    """For the rows of `periods` from `start` to `stop`: each has a first listen and an end.

    `values` has a key or NONE for each listen, and `id_orders` each key's place by id.
    """
    places = np.zeros(len(id_orders), np.int32)
    return _tally(values, weights, id_orders, periods, start, stop, places)


@kernel
def _tally(
    values: Ints,
    weights: Offsets,
    id_orders: Ints,
    periods: Offsets,
    start: int,
    stop: int,
    places: Ints,
) -> Tallies:
    """`places` is scratch space, for where each key was last listed."""
    room, count = 0, stop - start
    for period in range(start, stop):
        room += periods[period, 1] - periods[period, 0]
    keys, listens = np.empty(room, np.int32), np.empty(room, np.int64)
    starts, totals, nats = np.zeros(count + 1, np.int64), np.zeros(count, np.int64), np.zeros(count)
    tops, thresholds = np.empty(count, np.int32), np.zeros(count, np.int64)
    for period in range(count):
        own, first = slice(periods[start + period, 0], periods[start + period, 1]), starts[period]
        end = first + _count(values[own], weights[own], places, keys[first:], listens[first:])
        starts[period + 1] = end
        if end > first:
            curve = _ascending(listens[first:end])
            tops[period] = _top(keys[first:end], listens[first:end], curve[-1], id_orders)
            totals[period], nats[period] = _total_and_entropy(curve)
            thresholds[period] = _past_knee(curve)
    return Tallies(
        starts, keys[: starts[-1]], listens[: starts[-1]], totals, nats, tops, thresholds
    )


@kernel
def _count(values: Ints, weights: Offsets, places: Ints, keys: Ints, counts: Offsets) -> int:
    """Lists the distinct `values` in `keys` and their weights in `counts`. Gives their number."""
    size = 0
    for listen, key in enumerate(values):
        if key != NONE:
            place = places[np.uint32(key)]
            if place < size and keys[place] == key:
                counts[place] += weights[listen]
            else:
                keys[size], counts[size], places[np.uint32(key)] = key, weights[listen], size
                size += 1
    return size


@kernel
def _top(keys: Ints, counts: Offsets, most: int, id_orders: Ints) -> int:
    top = NONE
    for place, key in enumerate(keys):
        if counts[place] == most and (top == NONE or id_orders[key] < id_orders[top]):
            top = key
    return top


@kernel
def _ascending(counts: Offsets) -> Offsets:
    """A sorted copy of positive counts. Most values are heard once, and those need no sorting."""
    curve, first = np.empty(len(counts), np.int64), len(counts)
    for count in counts:
        curve[first - 1] = count
        first -= count > 1
    for place in range(first):
        curve[place] = 1
    sort_into(curve[first:], curve[first:])
    return curve


@kernel
def _total_and_entropy(curve: Offsets) -> tuple[int, float]:
    """The counts ascend, so that the order of listens cannot change the entropy's rounding."""
    total, nats, first = 0, 0.0, 0
    for count in curve:
        total += count
    for place, count in enumerate(curve):
        if place + 1 == len(curve) or curve[place + 1] != count:
            nats += (place + 1 - first) * count / total * np.log(total / count)
            first = place + 1
    return total, nats


@kernel
def _past_knee(curve: Offsets) -> int:
    """The count after an ascending curve's knee, or the knee's own if it is above the chord."""
    # Heights are times `run`, so they are whole. Floats are exact to 2^53, and never wrap.
    run, rise = len(curve) - 1, float(curve[-1] - curve[0])
    knee, height = 0, 0.0
    for place, count in enumerate(curve):
        above = float(count - curve[0]) * run - rise * place
        if abs(above) > abs(height):
            knee, height = place, above
    return int(curve[knee if height > 0 else min(knee + 1, run)])
