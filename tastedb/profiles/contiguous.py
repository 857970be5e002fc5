"""Closed contiguous patterns, read off a suffix automaton of each user's days.

A state of the automaton stands for all the runs of values that end at the same places, so only its
longest run can be closed. The run's left extensions are the states that link to it, and its right
extensions are the targets of its edges. It is closed when every extension has a lower support.
"""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.dtypes import Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.profiles.days import (
    NONE,
    Days,
    Int,
    Patterns,
    add_pattern,
    as_patterns,
    days_of,
    filled,
)


class Edges(NamedTuple):
    """An open-addressing table of edges, which also chains those that leave the same state."""

    source: Ints
    value: Ints
    target: Ints
    sibling: Ints
    first: Ints  # per state


class Automaton(NamedTuple):
    length: Ints  # per state: of its longest run
    end: Ints  # per state: a place where that run ends
    link: Ints  # per state: the state of its longest suffix that also ends elsewhere
    reached: Ints  # per listen: the state of its day so far
    edges: Edges


@kernel
def mine_contiguous(days: Days, start: int, stop: int, minsup: int) -> Patterns:
    """The closed patterns on at least `minsup` days, for the users from `start` up to `stop`."""
    found = [0]
    for user in range(start, stop):
        values, day_starts = days_of(days, user)
        if len(day_starts) <= minsup:
            continue
        automaton = _automaton(values, day_starts)
        support = _supports(automaton, day_starts)
        is_absorbed = _absorbed(automaton, support)
        for state in range(len(support)):
            length, end = automaton.length[state], automaton.end[state]
            if length >= 2 and support[state] >= minsup and not is_absorbed[state]:
                add_pattern(found, user, np.int64(support[state]), values[end - length : end])
    return as_patterns(found, filled(stop - start, minsup))


@kernel
def _automaton(values: Ints, day_starts: Offsets) -> Automaton:
    most_states = 2 * len(values) + 1
    length, end, link = filled(most_states, 0), filled(most_states, 0), filled(most_states, NONE)
    reached = filled(len(values), 0)
    edges = _empty_edges(len(values) + len(day_starts), most_states)
    root, states = np.int64(0), np.int64(1)
    for day in range(len(day_starts) - 1):
        last: Int = root
        for place in range(day_starts[day], day_starts[day + 1]):
            value = values[place]
            state, slot = last, _slot(edges, last, value)
            new = states if edges.source[slot] == NONE else NONE
            if new != NONE:
                length[new], end[new] = length[last] + 1, place + 1
                states += 1
            while state != NONE and edges.source[slot] == NONE:
                _add(edges, slot, state, value, new)
                state = link[state]
                slot = _slot(edges, state, value)

            suffix = root if state == NONE else edges.target[slot]
            if state != NONE and length[suffix] != length[state] + 1:
                # Split the state, because its shorter runs now end in one more place.
                whole, suffix = suffix, states
                states += 1
                length[suffix], end[suffix] = length[state] + 1, place + 1
                link[suffix], link[whole] = link[whole], suffix
                _copy_edges(edges, whole, suffix)
                while state != NONE and edges.target[slot] == whole:
                    edges.target[slot] = suffix
                    state = link[state]
                    slot = _slot(edges, state, value)

            if new != NONE:
                link[new] = suffix
            last = reached[place] = suffix if new == NONE else new
    return Automaton(length[:states], end, link, reached, edges)


@kernel
def _supports(automaton: Automaton, day_starts: Offsets) -> Ints:
    """For each state, the number of days that contain its runs."""
    support = filled(len(automaton.length), 0)
    last_day = filled(len(support), NONE)
    for day in range(len(day_starts) - 1):
        for place in range(day_starts[day], day_starts[day + 1]):
            state = automaton.reached[place]
            while state != NONE and last_day[state] != day:
                last_day[state] = day
                support[state] += 1
                state = automaton.link[state]
    return support


@kernel
def _absorbed(automaton: Automaton, support: Ints) -> Ints:
    """Flag the states whose run has the support of a run that is one value longer."""
    is_absorbed = filled(len(support), 0)
    for state in range(1, len(support)):
        if support[automaton.link[state]] == support[state]:
            is_absorbed[automaton.link[state]] = 1
        slot = automaton.edges.first[state]
        while slot != NONE:
            if support[automaton.edges.target[slot]] == support[state]:
                is_absorbed[state] = 1
            slot = automaton.edges.sibling[slot]
    return is_absorbed


@kernel
def _empty_edges(symbols: int, states: int) -> Edges:
    slots = 4
    while slots < 4 * symbols:  # an automaton has under three edges a symbol
        slots *= 2
    source, first = filled(slots, NONE), filled(states, NONE)
    return Edges(source, filled(slots, 0), filled(slots, 0), filled(slots, 0), first)


@kernel
def _slot(edges: Edges, state: Int, value: int) -> int:
    """The slot of this edge, or else the free slot for it."""
    mask = len(edges.source) - 1
    slot = ((state * 0x2545F4914F6CDD1D + value * 0x5851F42D4C957F2D) >> 32) & mask
    while edges.source[slot] != NONE and (
        edges.source[slot] != state or edges.value[slot] != value
    ):
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def _add(edges: Edges, slot: int, state: Int, value: int, target: Int) -> None:
    edges.source[slot], edges.value[slot], edges.target[slot] = state, value, target
    edges.sibling[slot], edges.first[state] = edges.first[state], slot


@kernel
def _copy_edges(edges: Edges, state: Int, copy: Int) -> None:
    slot = edges.first[state]
    while slot != NONE:
        value = edges.value[slot]
        _add(edges, _slot(edges, copy, value), copy, value, np.int64(edges.target[slot]))
        slot = edges.sibling[slot]
