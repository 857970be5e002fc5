"""Closed patterns with gaps, by the BIDE search of Wang and Han (2004).

The search grows a pattern one value at a time, following its earliest match in each day. The
pattern is closed unless one value fits after it, or in one of its gaps, on every day that holds it.
If a value fits in a gap even before the earliest match ends, nothing grown from it can be closed.
"""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.dtypes import Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.profiles.days import (
    NONE,
    Days,
    Patterns,
    add_pattern,
    as_patterns,
    days_of,
    filled,
    numbered,
)


class Search(NamedTuple):
    """One user's days, without their rare values, and the pattern being grown in them."""

    codes: Ints  # the values, numbered as first heard, so the work done does not depend on keys
    starts: Ints  # of each day in `codes`
    keys: Ints  # per code
    pattern: Ints  # codes
    days: Ints  # reordered so that those holding the pattern come first
    earliest: Ints  # at starts[day] + i: where the day's earliest match has the pattern's value i
    cursors: Ints  # per day
    tally: Ints  # per code; all zero between uses
    last_day: Ints  # per code
    heard: Ints  # the codes with a tally


@kernel
def mine_gapped(
    days: Days, start: int, stop: int, minsup: int, budget: int, budget_per_listen: int
) -> Patterns:
    """Mine the users from `start` up to `stop`, raising minsup for those who exceed the budget."""
    found, minsups = [0], filled(stop - start, minsup)
    for user in range(start, stop):
        values, day_starts = days_of(days, user)
        codes, keys = numbered(values)
        steps = budget + budget_per_listen * len(codes)

        # Bisect for the lowest minsup within the budget. One above the number of days always is.
        trial, too_low, fits, best = minsup, minsup - 1, max(minsup, len(day_starts)), [0]
        while too_low + 1 < fits:
            patterns = [0]
            if _search(_prepare(codes, keys, day_starts, trial), trial, steps, user, patterns):
                fits, best = trial, patterns
            else:
                too_low = trial
            trial = min(2 * too_low, (too_low + fits) // 2)
        minsups[user - start] = fits
        found[0] += best[0]
        for place in range(1, len(best)):
            found.append(best[place])
    return as_patterns(found, minsups)


@kernel
def _prepare(codes: Ints, keys: Ints, day_starts: Offsets, minsup: int) -> Search:
    day_count = len(day_starts) - 1
    support, last_day = filled(len(keys), 0), filled(len(keys), NONE)
    for day in range(day_count):
        for code in codes[day_starts[day] : day_starts[day + 1]]:
            support[code] += last_day[code] != day
            last_day[code] = day

    frequent, starts, days = filled(len(codes), 0), filled(day_count + 1, 0), filled(day_count, 0)
    size = 0
    for day in range(day_count):
        for code in codes[day_starts[day] : day_starts[day + 1]]:
            if support[code] >= minsup:
                frequent[size] = code
                size += 1
        starts[day + 1], days[day] = size, day
    pattern, earliest, cursors = filled(size, 0), filled(size, 0), filled(day_count, 0)
    tally, heard = filled(len(keys), 0), filled(len(keys), 0)
    return Search(frequent, starts, keys, pattern, days, earliest, cursors, tally, last_day, heard)


@kernel
def _search(search: Search, minsup: int, steps: int, user: int, found: list[int]) -> bool:
    """Add the closed patterns to `found`; give False after reading more than `steps` values.

    It overwrites `search`. Each helper below returns, last, the number of values that it read.
    """
    pattern_keys = filled(len(search.pattern), 0)
    # Each entry is a pattern's length, its last code, and the support it had without that code.
    pending = [(0, 0, len(search.days))]
    while pending and steps >= 0:
        length, code, support = pending.pop()
        if length:
            search.pattern[length - 1], pattern_keys[length - 1] = code, search.keys[code]
            support, read = _match(search, length, support)
            is_pruned, more = _fills_gap(search, length, support, np.bool_(False))
            steps -= read + more
            if is_pruned:
                continue

        heard, read = _count_followers(search, length, support)
        steps -= read
        is_closed = length >= 2
        for follower in search.heard[:heard]:
            if search.tally[follower] >= minsup:
                pending.append((length + 1, int(follower), support))
            is_closed &= search.tally[follower] < support
            search.tally[follower] = 0

        if is_closed:
            is_absorbed, read = _fills_gap(search, length, support, np.bool_(True))
            steps -= read
            if not is_absorbed:
                add_pattern(found, user, support, pattern_keys[:length])
    return steps >= 0


@kernel(inline="always")
def _after_match(search: Search, day: int, length: int) -> int:
    """Where the day goes on after its earliest match of the pattern's first `length` values."""
    start: int = search.starts[day]
    return search.earliest[start + length - 1] + 1 if length else start


@kernel
def _match(search: Search, length: int, candidates: int) -> tuple[int, int]:
    """Move the days with the pattern's last value to the front of `days`, and count them."""
    support = read = 0
    for rank in range(candidates):
        day = search.days[rank]
        for place in range(_after_match(search, day, length - 1), search.starts[day + 1]):
            read += 1
            if search.codes[place] == search.pattern[length - 1]:
                search.earliest[search.starts[day] + length - 1] = place
                search.days[rank], search.days[support] = search.days[support], day
                support += 1
                break
    return support, read + candidates


@kernel
def _count_followers(search: Search, length: int, support: int) -> tuple[int, int]:
    """Fill `heard` with the codes after the pattern, and `tally` with their days. Count them."""
    heard = read = 0
    for day in search.days[:support]:
        for place in range(_after_match(search, day, length), search.starts[day + 1]):
            code = search.codes[place]
            read += 1
            if search.tally[code] == 0:
                search.heard[heard] = code
                heard += 1
            elif search.last_day[code] == day:
                continue
            search.tally[code] += 1
            search.last_day[code] = day
    return heard, read


@kernel
def _fills_gap(search: Search, length: int, support: int, whole_day: np.bool_) -> tuple[bool, int]:
    """Whether some code occurs in the same gap of the pattern on all of its days.

    A gap is widest when what precedes it is matched early and the rest late: as late as the day
    allows, or without `whole_day`, ending where the earliest match does.
    """
    codes, tally, days, read = search.codes, search.tally, search.days[:support], 0
    for day in days:
        end = search.starts[day + 1] if whole_day else _after_match(search, day, length)
        search.cursors[day] = end
    for gap in range(length - 1, -1, -1):
        agreed = 0  # the days so far, if they all have some code in this gap
        for rank, day in enumerate(days):
            late = search.cursors[day] - 1
            while codes[late] != search.pattern[gap]:
                late -= 1
            read += search.cursors[day] - late
            search.cursors[day] = late
            if agreed == rank:
                for place in range(_after_match(search, day, gap), late):
                    read += 1
                    if tally[codes[place]] == rank:
                        tally[codes[place]] = agreed = rank + 1
        for place in range(_after_match(search, days[0], gap), search.cursors[days[0]]):
            tally[codes[place]] = 0
        if agreed == support:
            return True, read
    return False, read
