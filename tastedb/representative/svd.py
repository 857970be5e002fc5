"""Item embeddings: the rows of V·Σ in a truncated SVD of the binary user-item matrix X.

LAPACK decomposes the Gram matrix of a small X. For a large one, a block of vectors is multiplied
by XᵀX again and again, until the variance that it captures stops growing.
"""

from functools import partial

import numpy as np
from scipy import linalg, sparse

from tastedb.arrays.dtypes import Doubles, Floats, Ints, Offsets, Spread
from tastedb.arrays.kernels import kernel
from tastedb.arrays.lanes import LANES
from tastedb.arrays.matrix import Rows, fans_in
from tastedb.pipeline.executors import ONE_THREAD, Threads, call_each
from tastedb.representative.products import gram_product

DENSE_SIDE = 1000
NOISE = 1e-8
SPARE_COLUMNS = 32
LIKES_FOR_THE_START = 3_000_000
LEAST_GAIN = 3e-4
"""A pass that adds less than this share to the captured variance is the last."""
MOST_PASSES = 40
BLOCK = 4096


def embed(
    matrix: sparse.csr_array,
    dimensions: int,
    normalize: bool,
    seed: int,
    columns: Ints | None = None,
    spread: Spread = ONE_THREAD.map,
    threads: Threads = ONE_THREAD,
) -> tuple[Offsets, Floats]:
    """Embed the `columns` of `matrix`, or all. Gives the places of those that get an embedding.

    Products with the matrix go to `spread`, and the lighter dense algebra to `threads`.
    """
    columns = np.arange(matrix.shape[1], dtype=np.int32) if columns is None else columns
    # The rows that are used most then lie together, and stay in the cache.
    order = np.argsort(-fans_in(matrix)[columns], kind="stable")
    numbers = np.full(matrix.shape[1], -1, np.int32)
    numbers[columns[order]] = np.arange(len(order))
    users = Rows(*_renumbered(matrix.indptr.astype(np.int64), matrix.indices, numbers))
    if not len(users.values):
        return np.empty(0, np.int64), np.empty((0, 0), np.float32)
    vectors: Floats | Doubles
    if min(matrix.shape[0], len(order)) <= max(DENSE_SIDE, 2 * dimensions + SPARE_COLUMNS):
        vectors = _dense(_sparse(users, len(order)), dimensions)
    else:
        vectors = _iterated(users, len(order), dimensions, seed, spread, threads)

    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[numbers[columns]]
    kept = np.flatnonzero(lengths >= NOISE * lengths.max())
    # A vector's sign is arbitrary, so its largest entry is made positive.
    signs = np.where(vectors.max(axis=0) >= -vectors.min(axis=0), np.float32(1), np.float32(-1))
    vectors = vectors[numbers[columns[kept]]]
    vectors *= signs
    if normalize:
        vectors /= lengths[kept, None]
    return kept, np.ascontiguousarray(vectors, np.float32)


def _sparse(users: Rows, items: int) -> sparse.csr_array:
    return sparse.csr_array(
        (np.ones(len(users.values)), users.values, users.starts), (len(users.starts) - 1, items)
    )


def _dense(matrix: sparse.csr_array, dimensions: int) -> Doubles:
    """Each row is a sum over the item's fans, so items with the same fans get the very same one."""
    has_fewer_users = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if has_fewer_users else matrix
    gram = (tall.T @ tall).toarray()
    basis = linalg.eigh(gram, driver="evd")[1][:, ::-1][:, :dimensions]
    vectors = tall @ basis
    singular = np.linalg.norm(vectors, axis=0)
    # Directions past the matrix's rank hold only rounding errors.
    is_real = singular > np.finfo(float).eps ** 0.6 * singular[0]
    if has_fewer_users:
        return vectors[:, is_real]
    return (tall.T @ vectors)[:, is_real] / singular[is_real]


def _iterated(
    users: Rows, items: int, dimensions: int, seed: int, spread: Spread, threads: Threads
) -> Floats:
    basis, captured = _start(users, items, dimensions + SPARE_COLUMNS, seed, spread), 0.0
    for turn in range(MOST_PASSES):
        strips = spread(partial(gram_product, users, basis), basis.shape[1], LANES)
        grams = np.sum(threads.map(partial(_grams, basis, strips), items, BLOCK), axis=0)
        squares, rotation = _best_directions(*grams)
        before, captured = captured, squares[:dimensions].sum()
        if captured - before < LEAST_GAIN * captured or turn == MOST_PASSES - 1:
            break
        # Shifting by about half the least eigenvalue in the block damps all those below it.
        shift = 0.45 * squares[-1] if turn else 0
        threads.map(partial(_rotate, basis, strips, shift, rotation / squares), items, BLOCK)
        basis, strips = basis[:, : len(squares)], []
    threads.map(partial(_rotate, basis, strips, 0, rotation[:, :dimensions]), items, BLOCK)
    del strips
    vectors = basis[:, : min(dimensions, len(squares))]

    # Items that share no user with the rest, and own no singular vector, only ever get near zero.
    component = _components(*users, items)
    shares = np.einsum("ij,ij,j->i", vectors, vectors, 1 / squares[:dimensions].astype(np.float32))
    vectors[np.bincount(component, shares)[component] < 0.01] = 0
    return vectors


def _start(users: Rows, items: int, width: int, seed: int, spread: Spread) -> Floats:
    """The eigenvectors of the most popular items among a sample of users, with noise for all."""
    sizes, step = np.diff(users.starts), len(users.values) // LIKES_FOR_THE_START + 1
    is_sampled = np.arange(len(sizes)) % step == 0
    sample = Rows(np.append(0, sizes[is_sampled].cumsum()), users.values[is_sampled.repeat(sizes)])
    [leading] = call_each(spread, partial(_leading_vectors, sample, items, width))
    basis = np.random.default_rng(seed).random((items, width), np.float32)
    basis -= 0.5
    basis *= items**-0.5
    basis[: len(leading)] += leading
    return basis


def _leading_vectors(users: Rows, items: int, width: int) -> Floats:
    head = _sparse(users, items)[:, : max(DENSE_SIDE, 2 * width)]
    side = head.shape[1]
    gram = (head.T @ head).toarray().astype(np.float32)
    return linalg.eigh(gram, subset_by_index=(side - width, side - 1))[1]


def _grams(basis: Floats, strips: list[Floats], first: int, stop: int) -> Doubles:
    """For a block of items, with B the basis and Y = XᵀXB in strips of columns: BᵀY and YᵀY."""
    product = np.hstack([strip[first:stop] for strip in strips])
    return np.array([basis[first:stop].T @ product, product.T @ product], np.float64)


def _best_directions(inner: Doubles, outer: Doubles) -> tuple[Doubles, Doubles]:
    """The SVD of X within the span of XB: Σ², descending, and the R for which Y·R is V·Σ.

    Directions past the matrix's rank, which hold only rounding errors, are left out.
    """
    scale = 1 / np.sqrt(np.maximum(inner.diagonal(), 1e-12 * inner.diagonal().max()))
    values, axes = linalg.eigh((inner + inner.T) / 2 * scale * scale[:, None])
    is_real = values > 1e-4
    orthonormal = scale[:, None] * axes[:, is_real] / np.sqrt(values[is_real])
    squares, axes = linalg.eigh(orthonormal.T @ outer @ orthonormal)
    kept = np.flatnonzero(squares > np.finfo(np.float32).eps ** 1.2 * squares[-1])[::-1]
    return squares[kept], orthonormal @ axes[:, kept]


def _rotate(
    basis: Floats, strips: list[Floats], shift: float, rotation: Doubles, first: int, stop: int
) -> None:
    """Overwrite the first columns of a block of B with (Y - shift·B)·rotation."""
    product = np.hstack([strip[first:stop] for strip in strips])
    product -= np.float32(shift) * basis[first:stop]
    basis[first:stop, : rotation.shape[1]] = product @ rotation.astype(np.float32)


@kernel
def _renumbered(starts: Offsets, items: Ints, numbers: Ints) -> tuple[Offsets, Ints]:
    """The rows with each item's number in its place, less the items whose number is -1."""
    new_starts, renumbered, end = np.zeros_like(starts), np.empty(len(items) + 1, np.int32), 0
    for user in range(len(starts) - 1):
        for item in items[starts[user] : starts[user + 1]]:
            renumbered[end] = numbers[item]
            end += renumbered[end] >= 0
        new_starts[user + 1] = end
    return new_starts, renumbered[:end]


@kernel
def _components(starts: Offsets, items: Ints, count: int) -> Ints:
    """For each item, the least item that a chain of users links it to. This is union-find."""
    parents = np.arange(count).astype(np.int32)
    for user in range(len(starts) - 1):
        joined = -1
        for root in items[starts[user] : starts[user + 1]]:
            while parents[root] != root:
                parents[root] = parents[parents[root]]
                root = parents[root]
            if joined >= 0 and joined != root:
                parents[max(root, joined)] = min(root, joined)
            joined = root if joined < 0 else min(root, joined)
    for item in range(count):
        parents[item] = parents[parents[item]]
    return parents
