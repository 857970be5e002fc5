from tastedb.domain.methods import REPRESENTATIVE_METHODS as METHODS
from tastedb.pipeline.step import PythonStep, Table
from tastedb.unique.steps import SCOPE, SCOPE_LABEL, USER, by_method

SPACE = (*SCOPE, "embeddings", "neighbors")
EMBEDDING_SETTINGS = ("seed", "min_fans", "dimensions", "normalize")
ITEM = "scope VARCHAR, item_key INTEGER"
FINGERPRINT = f"{by_method(METHODS)}, is_control BOOLEAN"
SCORES = (
    f"{FINGERPRINT}, items INTEGER, k INTEGER,"
    " item_accuracy DOUBLE, recall DOUBLE, genre_accuracy DOUBLE"
)
METHOD_CALLS = tuple(call for method in METHODS for call in (method.kernel, method.prepare) if call)
METHOD_READS = ("item_ranks", "unique_items", *(table for m in METHODS for table in m.reads))
JOBS = "tastedb.representative.jobs"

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
            Table(
                "embeddings",
                f"{ITEM}, place INTEGER, embedding FLOAT[]",
                ("scope", "item_key"),
                is_digested=False,
            ),
        ),
        settings=EMBEDDING_SETTINGS,
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="neighbors",
        call=f"{JOBS}:find_neighbors",
        reads=("scope_items", "embeddings"),
        writes=(
            # `millionths` has the cosine with each neighbour. Whole numbers take less room.
            Table(
                "neighbors",
                f"{SCOPE_LABEL}, item_key INTEGER, neighbor_keys INTEGER[], millionths INTEGER[]",
                ("scope", "item_key"),
                is_digested=False,
            ),
            Table(
                "neighbor_searches", "scope VARCHAR, items INTEGER, sampled INTEGER, recall DOUBLE"
            ),
        ),
        settings=("seed", "neighbors"),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="item_model",
        call="tastedb.representative.item_model_table:fit_and_write",
        reads=SCOPE,
        writes=(
            # A row of the model for each item. Weights are in hundred-thousandths.
            Table(
                "item_weights",
                f"{ITEM}, target_keys INTEGER[], weights INTEGER[]",
                ("scope", "item_key"),
                is_digested=False,
            ),
        ),
        settings=("min_fans",),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="representative_fingerprints",
        call=f"{JOBS}:pick_fingerprints",
        also_calls=METHOD_CALLS,
        reads=(*SPACE, *METHOD_READS),
        writes=(Table("representative_items", f"{FINGERPRINT}, item_key INTEGER, weight INTEGER"),),
        settings=("kmedoids_engine",),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="fingerprint_scores",
        call=f"{JOBS}:score_fingerprints",
        reads=(*SPACE, "catalogue", "representative_items"),
        writes=(Table("fingerprint_scores", SCORES, ("scope", "method", "user_key")),),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="fingerprint_crowds",
        call=f"{JOBS}:count_crowds",
        reads=(*SCOPE, "representative_items"),
        writes=(Table("fingerprint_crowds", f"{FINGERPRINT}, crowd INTEGER"),),
        per="scope",
        maps_users=True,
    ),
    PythonStep(
        name="breadths",
        call=f"{JOBS}:measure_breadth",
        reads=(*SCOPE, "embeddings"),
        writes=(Table("breadths", f"{USER}, breadth DOUBLE"),),
        per="scope",
        maps_users=True,
    ),
]
