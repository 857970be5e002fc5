"""Item embeddings: the rows of V·Σ in a truncated SVD of the binary user-item matrix.

Everything is worked out on the Gram matrix of the shorter side. A small one is decomposed whole.
A large one is never formed, only multiplied by a block of vectors, again and again.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components

from tastedb.representative.arrays import Doubles, Floats, Spread

DENSE_SIDE = 1000
SPARE_VECTORS = 16
PANEL = 36
BAND = 4096
NOISE = 1e-8


def embed(
    matrix: sparse.csr_array, dimensions: int, normalize: bool, seed: int, spread: Spread
) -> tuple[NDArray[np.intp], Floats]:
    """The columns of `matrix` that have an embedding, and those embeddings."""
    if not matrix.nnz:
        return np.empty(0, np.intp), np.empty((0, 0), np.float32)
    has_fewer_users = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T.tocsr() if has_fewer_users else matrix
    is_small = tall.shape[1] <= max(DENSE_SIDE, 2 * dimensions)
    vectors = _dense(tall, dimensions) if is_small else _iterated(tall, dimensions, seed, spread)
    if has_fewer_users:
        vectors = tall @ (vectors / np.linalg.norm(vectors, axis=0))

    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    kept = np.flatnonzero(lengths >= NOISE * lengths.max())
    # A vector's sign is arbitrary, so its largest entry is made positive.
    signs = np.where(vectors.max(axis=0) >= -vectors.min(axis=0), np.float32(1), np.float32(-1))
    vectors = vectors[kept]
    vectors *= signs
    if normalize:
        vectors /= lengths[kept, None]
    return kept, np.ascontiguousarray(vectors, np.float32)


def _leading(gram: Doubles, most: int, noise: float) -> tuple[Doubles, Doubles]:
    """Square roots of the eigenvalues above the noise, largest first, and their eigenvectors."""
    values, vectors = linalg.eigh(gram, driver="evd")
    count = min(most, np.count_nonzero(values > noise * values[-1]))
    return np.sqrt(values[::-1][:count]), vectors[:, ::-1][:, :count]


def _dense(tall: sparse.csr_array, dimensions: int) -> Doubles:
    exact = tall.astype(np.float64)
    singular, vectors = _leading((exact.T @ exact).toarray(), dimensions, noise=1e-12)
    return vectors * singular


def _iterated(tall: sparse.csr_array, dimensions: int, seed: int, spread: Spread) -> Floats:
    """Subspace iteration, with the Chebyshev recurrence to damp the unwanted directions."""
    side, width = tall.shape[1], dimensions + SPARE_VECTORS

    def gram_times(block: Floats) -> Floats:
        product = np.empty_like(block)

        def panel(start: int, stop: int) -> None:
            product[:, start:stop] = tall.T @ (tall @ block[:, start:stop])

        spread(panel, block.shape[1], PANEL)
        return product

    def inner(left: Floats, right: Floats) -> Doubles:
        def band(start: int, stop: int) -> Doubles:
            rows = left[start:stop].astype(np.float64)
            return rows.T @ (rows if right is left else right[start:stop].astype(np.float64))

        return np.sum(spread(band, side, BAND), axis=0)

    def times(block: Floats, small: Doubles) -> Floats:
        factor = small.astype(np.float32)
        product = np.empty((side, small.shape[1]), np.float32)
        spread(lambda a, b: np.matmul(block[a:b], factor, out=product[a:b]), side, BAND)
        return product

    basis = np.random.default_rng(seed).random((side, width), np.float32) - np.float32(0.5)
    image, previous = gram_times(basis), None
    # A small matrix is iterated until it has all but converged, a large one four times.
    for turn in range(int(np.clip(5_000_000 // tall.nnz, 4, 19))):
        if turn:
            centre = np.float32(linalg.eigvalsh(inner(basis, image))[0] / 2)
            image -= centre * basis
            if previous is not None:
                image -= centre * centre / 4 * previous
        lengths, rotation = _leading(inner(image, image), width, noise=1e-13)
        previous = times(basis, rotation / lengths) if turn else None
        basis = times(image, rotation / lengths)
        image = gram_times(basis)

    singular, rotation = _leading(inner(basis, image), width, noise=1e-6)
    whitener = rotation / singular
    singular, rotation = _leading(whitener.T @ inner(image, image) @ whitener, dimensions, 1e-6)
    vectors = times(image, whitener @ rotation)

    # Islands of the crowd that own no singular vector should be zero, but only ever get near it.
    island = _islands(tall)
    owned = np.bincount(island, np.einsum("ij,ij,j->i", vectors, vectors, singular**-2))
    vectors[owned[island] < 0.01] = 0
    return vectors


def _islands(tall: sparse.csr_array) -> NDArray[np.int32]:
    """For each column, a label that it shares with those that a chain of rows links it to."""
    side, nodes = tall.shape[1], sum(tall.shape)
    starts = np.pad(tall.indptr, (side, 0))
    links = sparse.csr_array((tall.data, tall.indices, starts), shape=(nodes, nodes))
    return connected_components(links, directed=False)[1][:side]
