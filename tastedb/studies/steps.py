from tastedb.domain.methods import GREEDY, UNIQUE_METHODS
from tastedb.pipeline.step import PythonStep, Table
from tastedb.representative.steps import EMBEDDING_SETTINGS, METHOD_CALLS, METHOD_READS, SCORES
from tastedb.unique.steps import SCOPE, USER

STEPS = [
    PythonStep(
        name="unseen_scores",
        call="tastedb.studies.unseen:score_unseen_users",
        also_calls=METHOD_CALLS,
        reads=(*SCOPE, *METHOD_READS, "catalogue", "neighbor_searches"),
        writes=(
            Table("unseen_scores", SCORES, ("scope", "method", "user_key")),
            Table("unseen_samples", "scope VARCHAR, sampled_users INTEGER", ("scope",)),
        ),
        settings=(*EMBEDDING_SETTINGS, "neighbors", "kmedoids_engine"),
        per="scope",
    ),
    PythonStep(
        name="held_out_recalls",
        call="tastedb.studies.held_out:score_on_hidden_likes",
        also_calls=(*METHOD_CALLS, GREEDY.kernel),
        reads=(*SCOPE, *METHOD_READS, "likes", "listens", "neighbor_searches"),
        writes=(
            Table(
                "held_out_recalls",
                f"{USER}, method VARCHAR, k INTEGER, recall DOUBLE, sampled_users INTEGER",
                ("scope", "method", "user_key"),
            ),
        ),
        settings=(*EMBEDDING_SETTINGS, "neighbors", "kmedoids_engine"),
        per="scope",
    ),
    PythonStep(
        name="subsample_sizes",
        call="tastedb.studies.subsamples:measure",
        also_calls=tuple(method.kernel for method in UNIQUE_METHODS),
        reads=(*SCOPE, "catalogue"),
        writes=(
            Table(
                "subsample_sizes",
                "scope VARCHAR, users INTEGER, draw INTEGER,"
                " greedy_size INTEGER, random_size INTEGER",
            ),
        ),
        settings=("seed",),
        per="scope",
    ),
    PythonStep(
        name="power_covers",
        call="tastedb.studies.power_users:measure",
        reads=(*SCOPE, "crowds", "size_bands"),
        writes=(
            # Of the tested users, `covered` are covered by this one. `covering_bands` has the
            # `bit` of each of the `size_bands` in which someone covers this one; null if untested.
            Table(
                "power_covers",
                "scope VARCHAR, user_key INTEGER, items INTEGER,"
                " covered INTEGER, covering_bands INTEGER",
            ),
        ),
        per="scope",
    ),
]
