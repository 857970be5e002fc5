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
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

import tastedb
from benchmarks.harness import cached, command, new_warehouse, report, seconds
from tastedb.representative.kmedoids import SAMPLE
from tastedb.synthetic.likes import crowd

CORES = os.cpu_count() or 1
QUERIES = 4096
USERS_PER_STRATUM = 60


def files(users: int) -> tuple[Path, Path]:
    likes = cached(f"likes-{users}.parquet", lambda path: pq.write_table(crowd(users).likes, path))
    items = cached(f"items-{users}.parquet", lambda path: pq.write_table(crowd(users).items, path))
    return likes, items


def refreshed(path: Path, users: int):
    """The cost of a first refresh, which includes the facts and the greedy fingerprints."""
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
            collections.append(points[matrix[[part[len(part) // 2]]].indices[:SAMPLE]])
            stands_for.append(len(part))
    sizes = [len(collection) for collection in collections]
    np.savez(path, points=np.concatenate(collections), sizes=sizes, stands_for=stands_for)


def loop_seconds(python: str | Path, library: str, sample: Path) -> float:
    script = Path(__file__).with_name("medoid_loops.py")
    return float(subprocess.check_output([python, "-I", script, library, sample])) / CORES


def install_sklearn_extra(folder: Path) -> None:
    venv.create(folder, with_pip=True, symlinks=True)
    packages = "scikit-learn-extra", "numpy<2", "setuptools"
    subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", *packages], check=True)


def faiss_seconds(points: np.ndarray) -> float:
    """An inverted file, probed just widely enough to find 95% of the neighbours."""
    index, queries = (
        faiss.index_factory(128, f"IVF{len(points) // 192},Flat"),
        points[:: len(points) // 1000],
    )
    index.cp.niter = 5
    building = seconds(lambda: (index.train(points[::4].copy()), index.add(points)))
    truth = faiss.knn(queries, points, 151)[1]
    while (index.search(queries, 151)[1][:, :, None] == truth[:, None]).sum() < 0.95 * truth.size:
        index.nprobe += 1 + index.nprobe // 4
    return building + seconds(lambda: index.search(queries, 151)) * len(points) / len(queries)


def peers(users: int, sample: Path) -> tuple[dict[str, float], float]:
    matrix, factors = matrix_of(files(users)[0]), []
    svd = seconds(lambda: factors.extend(randomized_svd(matrix, 128, n_iter=5, random_state=0)))
    points = np.ascontiguousarray(normalize(factors[2].T * factors[1]))
    search, queries = NearestNeighbors(n_neighbors=151, algorithm="brute"), points[:QUERIES]
    brute = seconds(lambda: search.fit(points).kneighbors(queries, return_distance=False))
    write_sample(sample, matrix, points)
    return {
        "embeddings": svd,
        "neighbors": brute * len(points) / len(queries),
        "kmedoids": loop_seconds(sys.executable, "kmedoids", sample),
    }, faiss_seconds(points)


def compare(users: int, other_python: Path) -> None:
    with new_warehouse() as path:
        cost = refreshed(path, users)
        warehouse = tastedb.open(path)
        steps = dict(warehouse.query("SELECT step, sum(seconds) FROM runs GROUP BY 1").fetchall())
        [(items, recall)] = warehouse.query(
            "SELECT items, recall FROM neighbor_searches"
        ).fetchall()
        show = command(path, "show", 1)
        theirs, inverted_file = peers(users, sample := path.with_name("sample.npz"))
        extra = loop_seconds(other_python, "scikit-learn-extra", sample)

    print(f"\nRepresentative fingerprints of {users:,} users; {items:,} items are embedded")
    report("refresh --only representative", cost, "within 8 GB", cost.gigabytes <= 8)
    names = "scikit-learn's randomized SVD", "its brute force", "a FasterPAM loop"
    for (step, peer), name in zip(theirs.items(), names, strict=True):
        report(f"  step {step}; {name}", f"{steps[step]:.1f} s; {peer:.1f} s")
    report("  step neighbors; faiss", f"{steps['neighbors']:.1f} s; {inverted_file:.1f} s")
    ratio = sum(theirs.values()) / cost.seconds
    report("the whole refresh against those three", f"{ratio:.1f}x", "at least 3x", ratio >= 3)
    ratio = extra / steps["kmedoids"]
    what = f"step kmedoids against a scikit-learn-extra loop ({extra:.0f} s)"
    report(what, f"{ratio:.1f}x", "at least 20x", ratio >= 20)
    report("sampled recall of the neighbours", f"{recall:.3f}", "at least 0.95", recall >= 0.95)
    report("show", show, "under 1 s", show.seconds < 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, nargs="+", default=[300_000, 871_000])
    sizes = parser.parse_args().users
    other_python = cached("sklearn-extra", install_sklearn_extra) / "bin/python"
    with new_warehouse() as path:
        refreshed(path, 1000)  # compiles the kernels
    for users in sizes:
        compare(users, other_python)


if __name__ == "__main__":
    main()
