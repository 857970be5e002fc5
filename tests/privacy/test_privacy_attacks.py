import numpy as np
import privacy_oracle as oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tastedb.privacy import attacks
from tastedb.privacy.matching import by_cosine
from tastedb.privacy.methods import anonymous_part
from tastedb.privacy.sets import Sets, labelled, sizes

ITEMS = 300
ITSELF = labelled(np.arange(ITEMS), ITEMS)
MEMBERS, CONTROL, UNRELATED = (
    Sets(np.random.default_rng(seed).random((400, ITEMS)) < 0.1, dtype=np.float32)
    for seed in range(3)
)


def attacked(records, source):
    """What the attacks find of MEMBERS in `records`, which were made from `source`."""
    attacker = attacks.Attacker(records, ITSELF, source, seed=0)
    trial = attacks.trial(attacker, MEMBERS, CONTROL)
    return attacks.results(attacker, MEMBERS, np.flatnonzero(sizes(records)), [trial])


def test_each_attack_finds_what_is_planted_in_an_unprotected_file():
    found = attacked(MEMBERS, MEMBERS)
    for row in [*found["linkage"], found["inference"]]:
        assert row["low"] > 0.95
        assert row["control"] < (0.02 if "known" in row else 0.1)
    assert found["membership"]["auc"] == 1


def test_each_attack_scores_chance_on_an_unrelated_file():
    found = attacked(UNRELATED, UNRELATED)
    assert all(row["low"] <= 1 / 400 <= row["high"] for row in found["linkage"])
    assert found["membership"]["low"] < 0.5 < found["membership"]["high"]
    # A user holds a tenth of the items, and half of those are known already.
    for prefix in ("", "control_"):
        assert found["inference"][f"{prefix}low"] < 5 / 95 < found["inference"][f"{prefix}high"]


@pytest.mark.parametrize("smooth", [False, True])
def test_identical_sets_hide_the_record_but_not_the_group(smooth):
    linked = attacked(anonymous_part(MEMBERS, 5, None, smooth), MEMBERS)["linkage"]
    assert all(row["rate"] <= 1 / 5 + 1e-9 for row in linked)
    assert linked[0]["rate"] < linked[-1]["rate"]
    assert linked[-1]["right_group"] >= 5 * linked[-1]["rate"] - 1e-9 > 0.4


def test_ties_are_broken_by_lot():
    sets = oracle.as_matrix([{0, 1}] * 4 + [{2}], ITEMS)
    record, group = attacks.Attacker(sets, ITSELF, sets, 0).linkage(sets, np.arange(5), None)
    assert (list(record), list(group)) == ([0.25] * 4 + [1], [1] * 5)


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1))
def test_the_area_under_the_curve_counts_pairs(scores):
    members, control = np.array(scores).T
    wins = np.mean(
        [(ours > theirs) + (ours == theirs) / 2 for ours in members for theirs in control]
    )
    found = attacks.area_under_curve(members, control)
    assert found["auc"] == pytest.approx(wins)
    assert found["low"] < found["high"]


@settings(max_examples=50)
@given(st.lists(st.tuples(*[st.sets(st.integers(0, 5))] * 2), min_size=1))
def test_the_cosine_matcher_agrees_with_exact_fractions(users):
    profiles, sets = zip(*users, strict=True)
    found = by_cosine(*(oracle.as_matrix(s, 6) for s in (profiles, sets)), np.arange(len(sets)))
    best = [oracle.best_matches(profile, sets) for profile in profiles]
    assert list(found.winners) == list(map(len, best))
    assert list(found.is_among) == [user in winners for user, winners in enumerate(best)]
