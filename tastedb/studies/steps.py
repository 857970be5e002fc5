from tastedb.pipeline.step import PythonStep, Table
from tastedb.representative.steps import EMBEDDING_SETTINGS, SCOPE, SCORES

STEPS = [
    PythonStep(
        name="unseen_scores",
        call="tastedb.representative.unseen:score_unseen_users",
        reads=(*SCOPE, "items", "item_ranks", "greedy_items", "neighbor_searches"),
        writes=(
            Table("unseen_scores", SCORES, ("scope", "method", "user_key")),
            Table("unseen_samples", "scope VARCHAR, sampled_users INTEGER", ("scope",)),
        ),
        settings=(*EMBEDDING_SETTINGS, "neighbors", "kmedoids_engine"),
        per="scope",
    ),
]
