"""Attacks on a release, each beside a control of users who were left out of it.

An attack that does as well on the control has learnt what holds of people in general, and nothing
of those in the release.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tastedb.arrays.dtypes import Array
from tastedb.arrays.matrix import fans_in
from tastedb.privacy.intervals import Z, wilson
from tastedb.privacy.matching import MOST_TRIED, Matches, best_sets, sample
from tastedb.privacy.population import Population
from tastedb.privacy.sets import Sets, labelled, ones, rows_of, sizes, where
from tastedb.warehouse.records import Record

KNOWN_LIKES = (5, 10, 25, None)
"""None stands for all of a user's likes."""
UNIT = 1024
"""Log-likelihoods are whole numbers of this fraction of 1."""
IMPOSSIBLE = 2.0**30


class Attacker:
    """Has a release's `records`, and knows how many fans each item has and keeps in it.

    `source` holds the sets that it was made from, with the same rows. `vocabulary` turns likes into
    the columns of a record. A person's likes are taken to be the true part of their record, and
    others that were left out, each as often as that item is left out.
    """

    def __init__(self, records: Sets, vocabulary: Sets, source: Sets, seed: int) -> None:
        self.records, self.vocabulary = records, vocabulary
        self.random = np.random.default_rng([seed, 2])
        described = ones(source @ vocabulary)
        self.true_fans = kept = fans_in(ones(records.multiply(described)))
        truth = kept.sum() / max(records.nnz, 1)
        left_out = (fans_in(described) - kept + 0.01) / max(records.shape[0], 1)
        self.holders, self.sizes = rows_of(records.T), sizes(records).astype(float)
        self.weights = np.ceil(UNIT * np.log1p(max(truth, 0.01) / left_out))
        self.dilution = UNIT * np.log1p(self.sizes / left_out.sum())
        self.untruth = IMPOSSIBLE if truth == 1 else np.ceil(-UNIT * np.log1p(-truth))

    def linkage(self, likes: Sets, owners: Array, known: int | None) -> tuple[Array, Array]:
        """Per row of `likes`, the chance to name its owner's record, and to name an equal one."""
        told = likes if known is None else self._some(likes, np.full(likes.shape[0], known))
        found = self._likeliest(told, owners, is_whole=known is None)
        right = found.is_among / np.maximum(found.winners, 1)
        return right, right * self._group_sizes[owners]

    def membership(self, likes: Sets) -> Array:
        """Per row, how much of it the likeliest record explains: more suggests a member."""
        found = self._likeliest(likes, np.full(likes.shape[0], -1), is_whole=True)
        total = ones(likes @ self.vocabulary) @ self.weights
        return np.maximum(found.score, 0) / np.maximum(total, 1)

    def inference(self, likes: Sets) -> Array:
        """Per row, the chance that a further entry of the likeliest record is true, given half."""
        told = self._some(likes, (sizes(likes) + 1) // 2)
        found = self._likeliest(told, np.full(likes.shape[0], -1), is_whole=False)
        record = labelled(found.winner, self.records.shape[0]) @ self.records
        guesses = ones(record - record.multiply(ones(told @ self.vocabulary)))
        return sizes(ones(guesses.multiply(likes @ self.vocabulary))) / sizes(guesses).clip(1)

    def _likeliest(self, likes: Sets, owners: Array, is_whole: bool) -> Matches:
        told = ones(likes @ self.vocabulary)
        if is_whole:  # each entry of a record that is not among the likes must be untrue
            weights, totals = self.weights + self.untruth, self.sizes
            prices = np.full(len(owners), self.untruth)
        else:  # a larger record is less likely to have given just these likes
            weights, totals, prices = self.weights, self.dilution, sizes(told).astype(float)
        return best_sets(rows_of(told), owners, self.holders, weights, totals, prices)

    def _some(self, likes: Sets, counts: Array) -> Sets:
        """So many of each row's entries, at random."""
        rows = np.repeat(np.arange(likes.shape[0]), sizes(likes))
        places = np.argsort(rows + self.random.random(likes.nnz)) - likes.indptr[rows]
        return where(likes, places < counts[rows])

    @cached_property
    def _group_sizes(self) -> Array:
        hashes = self.records @ self.random.integers(2**62, size=self.records.shape[1]).astype(
            float
        )
        _, group, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        return counts[group]


class Trial(NamedTuple):
    """The attacks on one release, for as many of its members as there are users in the control."""

    control_linkage: Array
    """Shape (len(KNOWN_LIKES), users): a member's record, sought with an outsider's likes."""
    membership: Array
    """Shape (2, users): the members, then the control."""
    inference: Array
    """The same shape."""


def trial(attacker: Attacker, source: Sets, control: Sets) -> Trial:
    owners = np.flatnonzero(attacker.sizes)
    count = min(control.shape[0], source.shape[0]) if len(owners) else 0
    members, control = source[attacker.random.permutation(source.shape[0])[:count]], control[:count]
    sought = attacker.random.choice(owners, count)
    return Trial(
        np.array([attacker.linkage(control, sought, known)[0] for known in KNOWN_LIKES]),
        np.array([attacker.membership(likes) for likes in (members, control)]),
        np.array([attacker.inference(likes) for likes in (members, control)]),
    )


def results(attacker: Attacker, source: Sets, tried: Array, trials: Sequence[Trial]) -> Record:
    """Linkage of the users `tried` to the release itself, and the rest from the trials."""
    pooled = Trial(*(np.hstack(parts) for parts in zip(*trials, strict=True)))
    linkage = []
    for known, control in zip(KNOWN_LIKES, pooled.control_linkage, strict=True):
        record, group = attacker.linkage(source[tried], tried, known)
        linkage.append({"known": known, **_rates(record, control), "right_group": _mean(group)})
    if not pooled.membership.size:  # the trial releases were empty
        return {"linkage": linkage, "membership": None, "inference": None}
    membership, inference = area_under_curve(*pooled.membership), _rates(*pooled.inference)
    return {"linkage": linkage, "membership": membership, "inference": inference}


def on_unprotected(population: Population) -> Record:
    """The attacks on the users' own sets, from which the control is left out."""
    users = population.shuffled_users()
    count = min(-(-len(users) // 5), MOST_TRIED)
    sets, control = population.sets[np.sort(users[count:])], population.sets[users[:count]]
    attacker = Attacker(
        sets, labelled(np.arange(sets.shape[1]), sets.shape[1]), sets, population.seed
    )
    tried = sample(np.arange(sets.shape[0]), population.seed)
    return results(attacker, sets, tried, [trial(attacker, sets, control)])


def _mean(outcomes: Array) -> float:
    return float(outcomes.sum() / max(len(outcomes), 1))


def _rates(outcomes: Array, control: Array) -> Record:
    rate, base = _mean(outcomes), _mean(control)
    low, high = wilson(rate, len(outcomes))
    control_low, control_high = wilson(base, len(control))
    found = {"tried": len(outcomes), "rate": rate, "low": low, "high": high}
    if not len(control):
        return found | dict.fromkeys(("control", "control_low", "control_high"))
    return found | {"control": base, "control_low": control_low, "control_high": control_high}


def area_under_curve(members: Array, control: Array) -> Record:
    """How often a member outscores an outsider, with DeLong's interval. Chance is one half."""

    def outscored(scores: Array, others: Array) -> Array:
        others = np.sort(others)
        return (
            (others.searchsorted(scores) + others.searchsorted(scores, "right")) / 2 / len(others)
        )

    ours, theirs, count = outscored(members, control), outscored(control, members), len(members)
    area = float(ours.mean())
    # A few scores that agree show no variance, so the margin is at least that of a sure outcome.
    margin = max(Z * float((ours.var() + theirs.var()) / count) ** 0.5, 1 - wilson(1, count)[0])
    low, high = max(area - margin, 0), min(area + margin, 1)
    return {"tried": count, "auc": area, "low": low, "high": high, "control": 0.5}
