"""`refresh --only representative` beside scikit-learn, FasterPAM and scikit-learn-extra.

The peers only embed, list neighbours and cluster: they read no warehouse, score nothing and write
nothing. Their k-medoids loops are timed on one core, and credited with scaling perfectly to all.
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

import faiss
import numpy as np
import pyarrow.parquet as pq
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

import tastedb
from benchmarks.harness import cached, command, new_warehouse, report, seconds
from tastedb.pipeline.executors import Threads
from tastedb.representative import kmedoids
from tastedb.representative.neighbors import nearest
from tastedb.representative.svd import embed
from tastedb.representative.tastes import Tastes
from tastedb.synthetic.likes import crowd

CORES = os.cpu_count() or 1
THREADS = Threads(CORES)
QUERIES = 4096
USERS_PER_STRATUM = 60
SLOWEST_STEPS = "SELECT step, sum(seconds) FROM runs GROUP BY 1 ORDER BY 2 DESC LIMIT 6"


def files(users: int) -> tuple[Path, Path]:
    likes = cached(f"likes-{users}.parquet", lambda path: pq.write_table(crowd(users).likes, path))
    items = cached(f"items-{users}.parquet", lambda path: pq.write_table(crowd(users).items, path))
    return likes, items


def refreshed(path: Path, users: int):
    """The cost of a first refresh, which includes the facts and the unique fingerprints."""
    likes, items = files(users)
    command(path, "load", likes)
    command(path, "load", items, "--as", "items")
    return command(path, "refresh", "--only", "representative")


def matrix_of(likes: Path) -> sparse.csr_array:
    """Users by the items that have two fans."""
    users, items = (column.to_numpy() for column in pq.read_table(likes).columns)
    _, columns, fans = np.unique(items, return_inverse=True, return_counts=True)
    matrix = sparse.csr_array((np.ones(len(users), np.float32), (users - 1, columns)))
    return matrix[:, fans >= 2]


def write_sample(path: Path, matrix: sparse.csr_array, points: np.ndarray) -> None:
    """Users from each octave of sizes, since the few large collections are much of the work."""
    sizes = np.diff(matrix.indptr)
    by_size = np.argsort(sizes)[np.count_nonzero(sizes < 2) :]
    octaves = np.log2(sizes[by_size]).astype(int)
    collections, stands_for = [], []
    for octave in np.unique(octaves):
        stratum = by_size[octaves == octave]
        count = min(len(stratum), USERS_PER_STRATUM, max(2, 2**13 >> octave))
        for part in np.array_split(stratum, count):
            collections.append(points[matrix[[part[len(part) // 2]]].indices[: kmedoids.SAMPLE]])
            stands_for.append(len(part))
    sizes = [len(collection) for collection in collections]
    np.savez(path, points=np.concatenate(collections), sizes=sizes, stands_for=stands_for)


def loop_seconds(python: str | Path, library: str, sample: Path) -> float:
    script = Path(__file__).with_name("medoid_loops.py")
    return float(subprocess.check_output([python, "-I", script, library, sample])) / CORES


def install_sklearn_extra(folder: Path) -> None:
    venv.create(folder, with_pip=True, symlinks=True)
    packages = "scikit-learn-extra", "scikit-learn<1.10", "setuptools"
    subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", *packages], check=True)


def faiss_seconds(points: np.ndarray, recall: float) -> float:
    """An inverted file, probed just widely enough to find this share of the neighbours."""
    index, queries = (
        faiss.index_factory(128, f"IVF{len(points) // 192},Flat"),
        points[:: len(points) // 1000],
    )
    index.cp.niter = 5
    building = seconds(lambda: (index.train(points[::4].copy()), index.add(points)))
    truth = faiss.knn(queries, points, 151)[1]
    while (index.search(queries, 151)[1][:, :, None] == truth[:, None]).sum() < recall * truth.size:
        index.nprobe += 1 + index.nprobe // 8
    return building + seconds(lambda: index.search(queries, 151)) * len(points) / len(queries)


def exact_variance(matrix: sparse.csr_array) -> float:
    """The sum of the 128 largest squared singular values, by ARPACK."""
    shape = matrix.shape[1], matrix.shape[1]
    gram = LinearOperator(shape, lambda vector: matrix.T @ (matrix @ vector), dtype=np.float32)
    return eigsh(gram, 128, tol=1e-5, return_eigenvectors=False).sum(dtype=np.float64)


def our_kernels(matrix: sparse.csr_array) -> tuple[dict[str, float], np.ndarray, float]:
    """The seconds of each, on the peers' input. Also the embeddings, and the neighbours' recall."""
    found, times = [], {}
    with threadpool_limits(1, "blas"):
        times["svd"] = seconds(
            lambda: found.extend(embed(matrix, 128, False, 0, None, THREADS.map, THREADS))
        )
        columns, points = found[0], normalize(found[1])
        times["neighbors"] = seconds(
            lambda: found.append(nearest(points, 150, 0, THREADS.map, CORES))
        )
        held = matrix[np.diff(matrix.indptr) > 0]
        tastes = Tastes.of(held, np.zeros(held.shape[0], np.uint64), columns, found[2].lists)
        shards = map(tastes.shard, (cuts := tastes.cuts())[:-1], cuts[1:], strict=True)
        times["kmedoids"] = seconds(
            lambda: THREADS.each(lambda s: kmedoids.pick(s, None, (points, "tastedb")), shards)
        )
    return times, found[1], found[2].recall


def against(what: str, ours: float, theirs: float, least: float) -> None:
    figure = f"{ours:.1f} s; {theirs:.1f} s; {theirs / ours:.1f}x"
    report(what, figure, f"at least {least}x", theirs >= least * ours)


def compare(users: int, other_python: Path | None) -> None:
    with new_warehouse() as path:
        cost, show = refreshed(path, users), command(path, "show", 1)
        with tastedb.open(path) as warehouse:
            steps = warehouse.query(SLOWEST_STEPS).fetchall()
        matrix = matrix_of(files(users)[0])
        ours, unscaled, recall = our_kernels(matrix)
        points = normalize(unscaled)
        write_sample(sample := path.with_name("sample.npz"), matrix, points)
        fasterpam = loop_seconds(sys.executable, "kmedoids", sample)
        extra = other_python and loop_seconds(other_python, "scikit-learn-extra", sample)
    svd = seconds(lambda: randomized_svd(matrix, 128, n_iter=5, random_state=0))
    search, queries = NearestNeighbors(n_neighbors=151, algorithm="brute"), points[:QUERIES]
    brute = seconds(lambda: search.fit(points).kneighbors(queries, return_distance=False))
    brute *= len(points) / len(queries)

    print(f"\nRepresentative fingerprints of {users:,} users; {len(points):,} items are embedded")
    report("refresh --only representative", cost, "within 8 GB", cost.gigabytes <= 8)
    for step, spent in steps:
        report(f"  step {step}", f"{spent:.1f} s")
    against("it; randomized SVD, brute force, FasterPAM", cost.seconds, svd + brute + fasterpam, 18)
    against("SVD; scikit-learn's randomized SVD", ours["svd"], svd, 3)
    share = np.square(unscaled).sum(dtype=np.float64) / exact_variance(matrix)
    report("  share of the exact variance", f"{share:.4%}", "at least 99.9%", share >= 0.999)
    against("neighbours; scikit-learn's brute force", ours["neighbors"], brute, 2)
    if recall < 1:
        against(
            "neighbours; faiss at that recall", ours["neighbors"], faiss_seconds(points, recall), 2
        )
    report("  sampled recall", f"{recall:.3f}", "at least 0.95", recall >= 0.95)
    against("k-medoids; a FasterPAM loop", ours["kmedoids"], fasterpam, 2)
    if extra:
        against("k-medoids; a scikit-learn-extra loop", ours["kmedoids"], extra, 20)
    report("show", show, "under 1 s", show.seconds < 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, nargs="+", default=[300_000, 871_000])
    parser.add_argument("--no-extra", action="store_true", help="leave out scikit-learn-extra")
    options, other_python = parser.parse_args(), None
    if not options.no_extra:
        other_python = cached("sklearn-extra", install_sklearn_extra) / "bin/python"
    with new_warehouse() as path:
        refreshed(path, 2000)  # compiles the kernels
    our_kernels(matrix_of(files(2000)[0]))
    for users in options.users:
        compare(users, other_python)


if __name__ == "__main__":
    main()
