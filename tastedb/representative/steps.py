from tastedb.pipeline.step import PythonStep, Table

SCOPE = ("holdings", "scope_users", "scope_items")
SPACE = (*SCOPE, "embeddings", "neighbors")
EMBEDDING_SETTINGS = ("seed", "min_fans", "dimensions", "normalize")
USER, ITEM = "scope VARCHAR, user_key INTEGER", "scope VARCHAR, item_key INTEGER"
SCORES = (
    f"{USER}, method VARCHAR, items INTEGER, k INTEGER,"
    " item_accuracy DOUBLE, recall DOUBLE, genre_accuracy DOUBLE"
)
JOBS = "tastedb.representative.jobs"


def picks(method: str) -> Table:
    return Table(f"{method}_picks", f"{USER}, item_key INTEGER, weight INTEGER")


STEPS = [
    # Its name sorts first, so a missing engine is reported before the costly steps.
    PythonStep(
        name="check_engine",
        call="tastedb.representative.engines:check",
        reads=(),
        writes=(),
        settings=("kmedoids_engine",),
    ),
    PythonStep(
        name="embeddings",
        call=f"{JOBS}:embed_items",
        reads=(*SCOPE, "item_ranks"),
        writes=(
            Table("embeddings", f"{ITEM}, place INTEGER, embedding FLOAT[]", ("scope", "item_key")),
        ),
        settings=EMBEDDING_SETTINGS,
        per="scope",
    ),
    PythonStep(
        name="neighbors",
        call=f"{JOBS}:find_neighbors",
        reads=("scope_items", "embeddings"),
        writes=(
            Table("neighbors", f"{ITEM}, neighbor_keys INTEGER[]", ("scope", "item_key")),
            Table(
                "neighbor_searches", "scope VARCHAR, items INTEGER, sampled INTEGER, recall DOUBLE"
            ),
        ),
        settings=("seed", "neighbors"),
        per="scope",
    ),
    PythonStep(
        name="kmedoids",
        call=f"{JOBS}:pick_medoids",
        reads=SPACE,
        writes=(picks("kmedoids"),),
        settings=("kmedoids_engine",),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="random_picks",
        call=f"{JOBS}:pick_at_random",
        reads=(*SPACE, "kmedoids_picks"),
        writes=(picks("random"), picks("random_best_k")),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="coverage",
        call=f"{JOBS}:pick_for_coverage",
        reads=(*SPACE, "kmedoids_picks"),
        writes=(picks("coverage"),),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="unique_picks",
        call=f"{JOBS}:weigh_unique",
        reads=(*SPACE, "item_ranks", "greedy_items"),
        writes=(picks("unique"),),
        per="scope",
    ),
    PythonStep(
        name="fingerprint_scores",
        call=f"{JOBS}:score_fingerprints",
        reads=(
            *SPACE,
            "catalogue",
            "kmedoids_picks",
            "random_picks",
            "random_best_k_picks",
            "coverage_picks",
            "unique_picks",
        ),
        writes=(Table("fingerprint_scores", SCORES, ("scope", "method", "user_key")),),
        per="scope",
    ),
    PythonStep(
        name="fingerprint_crowds",
        call=f"{JOBS}:count_crowds",
        reads=(*SPACE, "kmedoids_picks", "random_picks", "coverage_picks"),
        writes=(Table("fingerprint_crowds", f"{USER}, method VARCHAR, crowd INTEGER"),),
        per="scope",
    ),
]
