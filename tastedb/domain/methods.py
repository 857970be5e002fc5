"""The fingerprint methods, in the order in which they are shown. A new one is one more entry."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    """Its value in the `method` column."""
    title: str
    description: str
    kernel: str
    """`module:function`, with the contract that its family's class gives."""


@dataclass(frozen=True, kw_only=True)
class UniqueMethod(Method):
    """Its kernel is `search(index, queue, batch)`; see tastedb.unique.batches."""

    shrinks_greedy: bool = False
    """Whether it looks for a smaller fingerprint than greedy's, and else keeps that one."""
    first_items: str = ""
    """The `module:function(index, queue)` for the item that each search starts from, if that is
    not the user's rarest."""


@dataclass(frozen=True, kw_only=True)
class RepresentativeMethod(Method):
    """Its kernel is `pick(shard, medoids, extra)`; see tastedb.representative.picking."""

    prepare: str = ""
    """The `module:function` that makes the kernel's `extra` from a `tastes.Inputs`."""
    reads: tuple[str, ...] = ()
    """Further tables of `tastedb_core` that `prepare` reads."""
    is_control: bool = False
    """Whether it appears in summaries only, and not in any one user's results."""
    has_crowds: bool = True
    """Whether it is in `representative_crowds`."""


GREEDY = UniqueMethod(
    name="greedy",
    title="Greedy",
    description="Adds whichever item rules out the most other users.",
    kernel="tastedb.unique.greedy:search",
)
"""Runs first, and tells the other unique methods who is identifiable."""

KMEDOIDS = RepresentativeMethod(
    name="kmedoids",
    title="K-medoids",
    description="Takes the most central item of each cluster in the collection.",
    kernel="tastedb.representative.kmedoids:pick",
    prepare="tastedb.representative.kmedoids:prepare",
)
"""Runs first, and tells the other representative methods how many items to pick."""

UNIQUE_METHODS = (
    UniqueMethod(
        name="minimum",
        title="Minimum",
        description="Finds the fewest items that single the user out.",
        kernel="tastedb.unique.minimum:search",
        shrinks_greedy=True,
    ),
    GREEDY,
    UniqueMethod(
        name="random",
        title="Random",
        description="Adds items in a random order until they single the user out.",
        kernel="tastedb.unique.random_order:search",
        first_items="tastedb.unique.random_order:first_items",
    ),
)

REPRESENTATIVE_METHODS = (
    RepresentativeMethod(
        name="predictive",
        title="Predictive",
        description="Takes the items that together recommend most like the whole collection.",
        kernel="tastedb.representative.predictive:pick",
        prepare="tastedb.representative.predictive:prepare",
        reads=("item_weights",),
    ),
    KMEDOIDS,
    RepresentativeMethod(
        name="coverage",
        title="Coverage",
        description="Compresses the collection: its items' neighbours restore as much as can be.",
        kernel="tastedb.representative.coverage:pick",
    ),
    RepresentativeMethod(
        name="random",
        title="Random",
        description="Takes as many items as k-medoids does, at random.",
        kernel="tastedb.representative.baselines:pick_at_random",
    ),
    RepresentativeMethod(
        name="random_best_k",
        title="Random, at its best k",
        description="Draws random items once for each k, and keeps the draw that predicts best.",
        kernel="tastedb.representative.baselines:pick_best_draw",
        is_control=True,
        has_crowds=False,
    ),
    RepresentativeMethod(
        name="unique",
        title="Unique",
        description="Takes the items of the greedy unique fingerprint.",
        kernel="tastedb.representative.baselines:pick_unique",
        prepare="tastedb.representative.baselines:weigh_greedy",
        has_crowds=False,
    ),
)
