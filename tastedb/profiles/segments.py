"""Groups listeners by k-means on their entropies, with k at the knee of the SSE curve."""

import numpy as np

from tastedb.arrays.dtypes import Doubles, Ints
from tastedb.domain.features import FEATURES
from tastedb.pipeline.job import Job
from tastedb.profiles.kmeans import fit, nearest
from tastedb.warehouse import scripts

MAX_SEGMENTS, SAMPLE_SIZE = 30, 3_000


def segment(job: Job) -> None:
    rows = job.arrays(scripts.text("profiles/entropies"))
    _, firsts, user = np.unique(rows["id_order"], return_index=True, return_inverse=True)
    if not len(firsts):
        return
    entropies = np.full((len(firsts), len(FEATURES)), np.nan)
    entropies[user, rows["axis"]] = rows["entropy"]
    points = np.ascontiguousarray(entropies[:, ~np.isnan(entropies).all(axis=0)])

    wanted = job.settings["segments"]
    fits = _fits(points, np.random.default_rng(job.settings["seed"]))
    if len(fits) == 1 and wanted != 1:
        job.note("Segments compare listeners, so they need at least two whose entropies differ.")
        return
    ks = np.arange(1 if wanted == 1 else 2, len(fits) + 1)
    sse = np.array(job.map(lambda i, _: nearest(points, fits[ks[i] - 1])[1].sum(), len(ks), 1))
    k = min(wanted, len(fits)) if wanted else ks[knee(sse)]
    if wanted and k < wanted:
        job.note(f"The listeners differ enough for {k} segments, not for {wanted}.")

    fit(points, fits[k - 1], 500, 0.0)
    labels = nearest(points, fits[k - 1])[0]
    job.write("sse_curve", {"k": ks, "sse": sse, "is_chosen": ks == k})
    _write_segments(job, rows["user_key"][firsts], entropies, labels)


def knee(curve: Doubles) -> int:
    """The first point that lies farthest below the chord."""
    return int(np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve))


def _fits(points: Doubles, rng: np.random.Generator) -> list[Doubles]:
    """Centres for k = 1, 2, ..., fitted to a sample, up to the k that fits it exactly."""
    mean = np.nanmean(points, axis=0)
    sample = points[np.sort(rng.permutation(len(points))[:SAMPLE_SIZE])]

    def grown(centres: Doubles, k: int) -> Doubles:
        """Add centres as k-means++ does: at points drawn by their squared distance."""
        errors = nearest(sample, centres)[1]
        while len(centres) < k and (reach := np.cumsum(errors))[-1] > 0:
            point = sample[np.searchsorted(reach, rng.random() * reach[-1], side="right")]
            centres = np.vstack([centres, np.where(np.isnan(point), mean, point)])
            errors = np.minimum(errors, nearest(sample, centres[-1:])[1])
        return centres

    fits = [mean[None, :].copy()]
    for k in range(2, MAX_SEGMENTS + 1):
        if nearest(sample, fits[-1])[1].max() < 1e-20:
            break
        # Growing the last fit keeps the SSE falling. Small k, near the knee, gets more restarts.
        tries = [grown(fits[-1], k) for _ in range(1 + 10 // k)]
        tries += [grown(fits[0], k) for _ in range(20 // (k + 4) * 2)]
        fits.append(min(tries, key=lambda centres: fit(sample, centres, 50, 1e-3)))
    return fits


def _write_segments(job: Job, user_keys: Ints, entropies: Doubles, labels: Ints) -> None:
    _, firsts, cluster, sizes = np.unique(labels, True, True, True)
    by_size = np.lexsort((firsts, -sizes))
    job.write("user_segments", {"user_key": user_keys, "segment": np.argsort(by_size)[cluster] + 1})

    centroids = {"segment": np.arange(len(sizes)) + 1, "users": sizes[by_size]}
    for feature, values in zip(FEATURES, entropies.T, strict=True):
        sums = np.bincount(cluster, np.nan_to_num(values))[by_size]
        members = np.bincount(cluster, ~np.isnan(values))[by_size]
        centroids[f"{feature}_entropy"] = np.ma.divide(sums, members)
    job.write("centroids", centroids)
