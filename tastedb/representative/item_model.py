"""The item model: EASE (Steck, 2019) with three normalisations, cut to its largest weights.

EASE inverts the items' Gram matrix. That is done exactly for the head, the most popular items.
A pair with an item of the tail is weighed by its co-occurrence, less the part that the head's
leading eigenvectors explain, so that only items with a fan in common get a weight.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from threadpoolctl import threadpool_limits

from tastedb.arrays.bits import prefetch, prefetch_row, prefetch_span
from tastedb.arrays.dtypes import Array, Doubles, Floats, Ints, Offsets, Spread
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Matrix, fans_in, from_rows, to_sparse
from tastedb.arrays.selection import count_from, largest_places
from tastedb.pipeline.executors import call_each

UNIT = 100_000
"""Weights are whole numbers of 1 / UNIT, so that a score is the same in any order of summing."""

PENALTY, PENALTY_PER_FAN = 30, 2
POPULARITY_EXPONENT = 0.2

SMALLEST_HEAD, LARGEST_HEAD, HEAD_FANS = 1024, 4096, 12
EIGENVECTORS = 32
AHEAD = 16
SHORTLIST = 2
"""Weights that are worked out in full, for each one that a row keeps."""
SHRINKAGE = 8
"""The fans at which a weight from the head to the tail is halved. It makes up for the negative
weights from items that share no fan with the target, which a sparse matrix lacks."""
WORK = 4_000_000_000
"""About the most additions that scoring every user should take."""
SMALL_MODEL = 1_000_000
"""So many weights are always affordable."""


class ItemModel(NamedTuple):
    """A sparse matrix of weights. Its items are numbered by rank: most fans first.

    Only the first `len(starts) - 1` items have a row or are a target. A row's weights descend.
    """

    starts: Offsets
    targets: Ints
    weights: Ints
    columns: Ints
    """The column of the user-item matrix for each rank."""
    ranks: Ints
    """The rank of each column."""


class _Users(NamedTuple):
    weights: Floats
    head_ends: Offsets
    """Where each user's head items end in `Matrix.user_items`."""
    tail_ends: Offsets
    """A large collection's rarest items are left out, to keep the cost linear in the likes."""


class _Terms(NamedTuple):
    """Outside `head`, B[i, j] = row_scales[i] * scales[j] * (G[i, j] - factors[i] · factors[j])."""

    head: Floats
    factors: Floats
    row_scales: Floats
    scales: Floats
    shrunk_scales: Floats
    """In place of `scales`, where i is in the head."""
    popularity: Floats
    """The cut multiplies a weight by its target's, or rare targets' noise would fill the rows."""
    rough: Floats
    """Outside the head and in it, for each j: its first factor, and its scale times popularity.
    They lie side by side, as every pair needs both."""


def fit(
    holdings: sparse.csr_array, spread: Spread, min_fans: int = 2, id_ranks: Offsets | None = None
) -> ItemModel:
    """From users by items, where each stored entry is a like. Items need `min_fans` fans.

    Items with equal fans are ranked by `id_ranks`, or else by column.
    """
    fans = fans_in(holdings)
    columns = np.lexsort([-fans] if id_ranks is None else [id_ranks, -fans]).astype(np.int32)
    ranks, fans = columns.argsort().astype(np.int32), fans[columns]
    count = int(np.count_nonzero(fans >= min_fans))
    if not count:
        return ItemModel(np.zeros(1, np.int64), columns[:0], columns[:0], columns, ranks)
    head = min(count, max(int(np.count_nonzero(fans >= HEAD_FANS)), SMALLEST_HEAD), LARGEST_HEAD)

    sizes = np.diff(holdings.indptr)
    held = from_rows(holdings.indptr.astype(np.int64), ranks[holdings.indices], len(ranks))
    # The last digits of a product depend on how many threads BLAS has.
    with threadpool_limits(1, "blas"):
        users, terms = _solve(held, fans, count, head, spread)
    lengths = _row_lengths(fans[:count], sizes)
    parts = spread(partial(_cut_rows, held, users, terms, lengths), count, 512)
    del held, users, terms
    kept, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    return ItemModel(np.append(0, kept.cumsum()), targets, weights, columns, ranks)


def _affordable(likes: int) -> int:
    """How many operations each like may cost."""
    return int(np.clip(WORK // likes, 200, 2000))


def _row_lengths(fans: Offsets, sizes: Offsets) -> Offsets:
    """How many weights each item keeps.

    What is cut adds up over a collection, so large collections get longer rows. A rare item's
    row is mostly noise, and is short. A small model is left whole.
    """
    likes = int(sizes.sum())
    longest = min(max(400, 12 * likes // np.count_nonzero(sizes)), _affordable(likes))
    shortest = max(32, SMALL_MODEL // len(fans))
    return np.maximum(longest * np.minimum(fans, 32) // 32, shortest)


def _solve(
    held: Matrix, fans: Offsets, count: int, head: int, spread: Spread
) -> tuple[_Users, _Terms]:
    """`held` and `fans` are by rank. The first `count` items are modelled, and `head` exactly."""
    holdings, is_head = to_sparse(held), np.arange(len(fans)) < head
    penalties = (PENALTY + PENALTY_PER_FAN * fans).astype(np.float32)
    sizes = np.diff(held.user_starts)
    # The inverse of each user's weight, n^-0.5 scaled to keep the total.
    variances = np.sqrt(np.maximum(sizes, 1)) * np.sqrt(sizes).sum() / sizes.sum()

    # Eliminating an item with one fan adds 1 / penalty to the inverse of that fan's weight.
    # The head treats every item outside it so.
    weights = (1 / (variances + holdings @ (~is_head / penalties))).astype(np.float32)
    gram = np.concatenate(spread(partial(_lower_gram, held, weights, head), head, 32))
    _mirror(gram)

    # For an item of the tail, 1 / pivot stands in for its entry on the diagonal of the inverse.
    factors, pivots = np.zeros((count, 1), np.float32), penalties[:count].copy()
    parts: list[Callable[[], Any]] = [partial(_inverse, gram, penalties[:head])]
    if head < count:
        parts.append(partial(_low_rank_part, holdings, gram, penalties, variances))
    inverse, *low_rank = call_each(spread, *parts)
    if low_rank:
        [(weights, factors)] = low_rank
        unexplained = holdings.T @ weights - np.einsum("ij,ij->i", factors, factors)
        pivots[head:] += np.maximum(unexplained[head:count], 0)

    popularity = (fans[:count] ** POPULARITY_EXPONENT).astype(np.float32)
    scales = UNIT / popularity
    scales[:head] /= inverse.diagonal()
    inverse *= -popularity[:head, None]
    inverse *= scales[:head]
    scales[:head] /= penalties[:head]
    shrunk = scales * (fans / (fans + SHRINKAGE)).astype(np.float32)[:count]

    in_head = (holdings @ is_head).astype(np.int64)
    in_tail = (holdings @ (np.arange(len(fans)) < count)).astype(np.int64) - in_head
    head_ends = held.user_starts[:-1] + in_head
    tail_ends = head_ends + np.minimum(in_tail, _affordable(holdings.nnz))
    rough = np.stack(
        [np.column_stack([factors[:count, 0], s * popularity]) for s in (scales, shrunk)]
    )
    terms = _Terms(inverse, factors, popularity / pivots, scales, shrunk, popularity, rough)  # type: ignore[arg-type]
    return _Users(weights, head_ends, tail_ends), terms


def _inverse(gram: Floats, penalties: Floats) -> Floats:
    """(gram + diag(penalties))⁻¹."""
    gram = gram.copy()
    gram[np.diag_indices(len(gram))] += penalties
    # LAPACK reads the transpose, so its upper triangle is the lower one here.
    inverse = lapack.spotri(lapack.spotrf(gram.T, overwrite_a=True)[0], overwrite_c=True)[0].T
    _mirror(inverse)
    return inverse


def _low_rank_part(
    holdings: sparse.csr_array, gram: Floats, penalties: Floats, variances: Doubles
) -> tuple[Floats, Floats]:
    """Users' weights W and items' factors F, for which Xᵀ K⁻¹ X is near Xᵀ W X - F Fᵀ.

    With D the penalties, P = D⁻¹ - D⁻¹ Xᵀ K⁻¹ X D⁻¹ for K = diag(variances) + X D⁻¹ Xᵀ. Here K is
    taken to be diagonal, but for the head's leading eigenvectors.
    """
    scales = penalties[: len(gram), None] ** np.float32(-0.5)
    block = gram[:, : 2 * EIGENVECTORS] * scales
    for _ in range(4):
        basis = np.linalg.qr(block)[0]
        block = gram @ (basis * scales) * scales
    leading = (basis @ np.linalg.eigh(basis.T @ block)[1] * scales)[:, ::-1][:, :EIGENVECTORS]
    projected = holdings @ np.pad(leading, ((0, len(penalties) - len(gram)), (0, 0)))

    rest = holdings @ (1 / penalties) - np.einsum("ij,ij->i", projected, projected)
    weights = (1 / (variances + np.maximum(rest, 0))).astype(np.float32)
    weighted = projected * weights[:, None]
    root = np.linalg.cholesky(np.eye(leading.shape[1]) + projected.T @ weighted)
    return weights, holdings.T @ weighted @ np.linalg.inv(root).T.astype(np.float32)


@kernel
def _lower_gram(held: Matrix, weights: Floats, head: int, first: int, stop: int) -> Floats:
    """These rows of the head's Gram matrix, up to the diagonal."""
    rows, last = np.zeros((stop - first, head), np.float32), len(held.item_users) - 1
    for item in range(first, stop):
        row = rows[item - first]
        for fan in range(held.item_starts[item], held.item_starts[item + 1]):
            later, coming = (
                held.item_users[min(fan + 16, last)],
                held.item_users[min(fan + 8, last)],
            )
            prefetch(held.user_starts, later)
            prefetch(weights, later)
            prefetch_span(held.user_items, held.user_starts[coming], held.user_starts[coming] + 32)
            user = held.item_users[fan]
            weight, at = weights[user], np.uint64(held.user_starts[user])
            other = -1
            while other != item:
                other = held.user_items[at]
                row[np.uint32(other)] += weight
                at += np.uint64(1)
    return rows


@kernel
def _mirror(square: Floats) -> None:
    """Overwrites the upper triangle with the lower, in strips that stay in the cache."""
    for strip in range(0, len(square), 16):
        for row in range(strip, len(square)):
            for column in range(strip, min(strip + 16, row)):
                square[column, row] = square[row, column]


@kernel(fastmath={"reassoc", "contract"})
def _cut_rows(
    held: Matrix, users: _Users, terms: _Terms, lengths: Offsets, first: int, stop: int
) -> tuple[Offsets, Ints, Ints]:
    """These rows' lengths, and their targets and weights: the largest of either sign."""
    factors, popularity = terms.factors, terms.popularity
    count, head = len(lengths), len(terms.head)
    together, reached = np.zeros(count, np.float32), np.zeros(count + AHEAD, np.uint32)
    shared = np.empty(count, np.float32)
    others, row = np.empty(count, np.int32), np.empty(count, np.int32)
    sizes, places = np.empty(count, np.int32), np.empty(count, np.int32)
    kept, total = np.empty(stop - first, np.int64), 0
    targets = np.empty(min(lengths[first], count) * (stop - first), np.int32)
    weights = np.empty_like(targets)
    for item in range(first, stop):
        exact, scales = (head, terms.shrunk_scales) if item < head else (0, terms.scales)
        for other in range(exact):
            others[other], row[other] = other, np.rint(terms.head[item, other])

        # Most of the correction is in the first factor, so it shortlists for the others.
        found = _co_occurrences(held, users, item, exact > 0, together, reached)
        row_scale, rough = terms.row_scales[item], terms.rough[int(exact > 0)]
        first_factor = factors[item, 0]
        for at in range(found):
            prefetch(rough, 2 * np.int64(reached[at + AHEAD]))
            other = reached[at]
            both, together[other] = together[other], 0
            shared[at] = both
            sizes[at] = (both - first_factor * rough[other, 0]) * row_scale * rough[other, 1]
        found = largest_places(sizes[:found], SHORTLIST * lengths[item], places)
        for at in range(found):
            other, excess = reached[places[at]], shared[places[at]]
            prefetch_row(factors, reached[places[min(at + 6, found - 1)]])
            for axis in range(factors.shape[1]):
                excess -= factors[item, axis] * factors[other, axis]
            others[exact + at], row[exact + at] = other, np.rint(excess * row_scale * scales[other])

        for at in range(exact + found):
            sizes[at] = abs(row[at]) * popularity[others[at]] * (others[at] != item)
        kept[item - first] = largest_places(sizes[: exact + found], lengths[item], places)
        _write_sorted(others, row, places[: kept[item - first]], targets[total:], weights[total:])
        total += kept[item - first]
    return kept, targets[:total].copy(), weights[:total].copy()


@kernel
def _write_sorted(others: Ints, row: Ints, places: Ints, targets: Ints, weights: Ints) -> None:
    """Writes `others` and `row` at `places` to `targets` and `weights`, the largest weight first.

    Counting the larger weights vectorizes, and beats a sort on rows this short.
    """
    kept, ties = np.empty(len(places), np.int32), np.zeros(len(places), np.int32)
    for at, place in enumerate(places):
        kept[at] = row[place]
    for place in places:
        larger = count_from(kept, len(kept), np.int32(row[place] + 1))
        targets[larger + ties[larger]], weights[larger + ties[larger]] = others[place], row[place]
        ties[larger] += 1


@kernel
def _co_occurrences(
    held: Matrix, users: _Users, item: int, tail_only: bool, together: Floats, others: Array
) -> int:
    """Adds the item's row of the Gram matrix to `together`, which is all zero.

    Lists the items that it reached in `others`, and gives their number.
    """
    found = np.uint64(0)
    firsts, last = users.head_ends if tail_only else held.user_starts, len(held.item_users) - 1
    for fan in range(held.item_starts[item], held.item_starts[item + 1]):
        later, coming = held.item_users[min(fan + 8, last)], held.item_users[min(fan + 4, last)]
        prefetch(firsts, later)
        prefetch(users.tail_ends, later)
        prefetch(users.weights, later)
        prefetch_span(held.user_items, firsts[coming], firsts[coming] + 48)
        user = held.item_users[fan]
        start, weight = firsts[user], users.weights[user]
        # Unsigned indices spare numba its check for negative ones.
        for at in range(np.uint64(start), np.uint64(users.tail_ends[user])):
            other = np.uint32(held.user_items[at])
            others[found] = other
            found += np.uint64(together[other] == 0)
            together[other] += weight
    return np.int64(found)  # type: ignore[return-value]
