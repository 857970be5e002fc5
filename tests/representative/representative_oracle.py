"""The definitions, written as plainly as they can be, and crowds to try them on."""

from collections import Counter

import numpy as np
import pyarrow as pa
from numpy.linalg import norm


def serially(function, count, chunk):
    return [function(start, min(start + chunk, count)) for start in range(0, count, chunk)]


def distances(points):
    points = np.asarray(points, float)
    return np.array([np.linalg.norm(points - point, axis=1) for point in points])


def cost(apart, medoids):
    return apart[list(medoids)].min(axis=0).sum()


def best_swap_gain(apart, medoids):
    swapped = [
        cost(apart, {*medoids, newcomer} - {leaver})
        for leaver in medoids
        for newcomer in set(range(len(apart))) - set(medoids)
    ]
    return cost(apart, medoids) - min(swapped, default=np.inf)


def prediction(fingerprint, neighbors):
    predicted = set()
    for item, weight in fingerprint.items():
        predicted.update([n for n in neighbors.get(item, []) if n not in fingerprint][:weight])
    return predicted


def scores(fingerprint, held, neighbors, genre_of):
    """item_accuracy, recall and genre_accuracy."""
    if set(fingerprint) == held:
        return None, None, None
    predicted = prediction(fingerprint, neighbors)
    hits = len(predicted & held)
    ours, theirs = (Counter(filter(None, map(genre_of.get, items))) for items in (predicted, held))
    genre_accuracy = None
    if ours and theirs:
        gaps = [ours[g] / ours.total() - theirs[g] / theirs.total() for g in ours | theirs]
        genre_accuracy = 1 - sum(map(abs, gaps)) / 2
    accuracy = hits / len(predicted) if predicted else 0
    return accuracy, hits / (len(held) - len(fingerprint)), genre_accuracy


def breadth(points):
    if not len(points):
        return None
    centroid = np.mean(points, axis=0)
    return 1 - np.mean([p @ centroid / norm(p) / norm(centroid) for p in np.array(points)])


def likes_table(collections, level="artist"):
    pairs = [{"user_id": u, f"{level}_id": i} for u, items in collections.items() for i in items]
    return pa.Table.from_pylist(pairs)


def scenes(users, seed=0):
    """Users of every size who lean to one of five scenes. Some hold an item of their own."""
    random, collections = np.random.default_rng(seed), {}
    for user in range(users):
        appeal = np.where(np.arange(300) % 5 == user % 5, 8, 1) / (np.arange(300) + 10)
        size = random.choice([1, 2, 3, 6, 14, 24, 25, 60, 160], p=[0.12] * 8 + [0.04])
        items = random.choice(300, size, replace=False, p=appeal / appeal.sum())
        collections[f"u{user}"] = {*map(str, items), *([f"own{user}"] if user % 4 == 0 else [])}
    return collections
