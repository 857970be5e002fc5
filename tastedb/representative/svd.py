"""Item embeddings: the rows of V·Σ in a truncated SVD of the binary user-item matrix.

The singular vectors of the shorter side are the eigenvectors of its Gram matrix. LAPACK decomposes
a small one whole, and ARPACK a large one, which is never formed.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

from tastedb.arrays.dtypes import Doubles, Floats, Ints

DENSE_SIDE = 1000
NOISE = 1e-8


def embed(
    matrix: sparse.csr_array, dimensions: int, normalize: bool, seed: int
) -> tuple[NDArray[np.intp], Floats]:
    """The columns of `matrix` that have an embedding, and those embeddings."""
    if not matrix.nnz:
        return np.empty(0, np.intp), np.empty((0, 0), np.float32)
    vectors = _item_vectors(matrix, dimensions, seed)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    kept = np.flatnonzero(lengths >= NOISE * lengths.max())
    # A vector's sign is arbitrary, so its largest entry is made positive.
    signs = np.where(vectors.max(axis=0) >= -vectors.min(axis=0), np.float32(1), np.float32(-1))
    vectors = vectors[kept]
    vectors *= signs
    if normalize:
        vectors /= lengths[kept, None]
    return kept, np.ascontiguousarray(vectors, np.float32)


def _item_vectors(matrix: sparse.csr_array, dimensions: int, seed: int) -> Floats:
    """Each is a sum over the item's fans, so items with the same fans get the very same one."""
    has_fewer_users = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if has_fewer_users else matrix
    is_small = tall.shape[1] <= max(DENSE_SIDE, 2 * dimensions)
    basis = _dense(tall, dimensions) if is_small else _iterated(tall, dimensions, seed)
    vectors = tall @ basis
    singular = np.sqrt(np.einsum("ij,ij->j", vectors, vectors, dtype=np.float64))
    # Directions past the matrix's rank hold only rounding errors.
    is_real = singular > np.finfo(vectors.dtype).eps ** 0.6 * singular[0]
    if has_fewer_users:
        return vectors[:, is_real]
    return (tall.T @ vectors)[:, is_real] / singular[is_real].astype(vectors.dtype)


def _dense(tall: sparse.sparray, dimensions: int) -> Doubles:
    exact = tall.astype(np.float64)
    return linalg.eigh((exact.T @ exact).toarray(), driver="evd")[1][:, ::-1][:, :dimensions]


def _iterated(tall: sparse.sparray, dimensions: int, seed: int) -> Floats:
    """As `svds`, less its dense QR and SVD of the result, which would double the time."""
    side, wide = tall.shape[1], tall.T
    gram = LinearOperator((side, side), lambda vector: wide @ (tall @ vector), dtype=np.float32)
    values, basis = eigsh(gram, dimensions, tol=1e-5, rng=np.random.default_rng(seed))
    basis = basis.take(np.argsort(-values), axis=1)

    # Islands of the crowd that own no singular vector should be zero, but only ever get near it.
    island = _islands(tall.tocsr())
    owned = np.bincount(island, np.einsum("ij,ij->i", basis, basis))
    basis[owned[island] < 0.01] = 0
    return basis


def _islands(tall: sparse.csr_array) -> Ints:
    """For each column, a label that it shares with those that a chain of rows links it to."""
    side, nodes = tall.shape[1], sum(tall.shape)
    starts = np.pad(tall.indptr, (side, 0))
    links = sparse.csr_array((tall.data, tall.indices, starts), shape=(nodes, nodes))
    return connected_components(links, directed=False)[1][:side]
