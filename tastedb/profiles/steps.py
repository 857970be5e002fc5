"""The parts of a listening profile that are not relational."""

from tastedb.domain.features import FEATURES
from tastedb.pipeline.step import PythonStep, Table

ENTROPIES = ", ".join(f"{feature}_entropy DOUBLE" for feature in FEATURES)
DRIFTS = ", ".join(f"{f}_drift DOUBLE, {f}_chance_drift DOUBLE" for f in FEATURES)

STEPS = [
    PythonStep(
        name="sequences",
        call="tastedb.profiles.batches:sequences_and_drifts",
        reads=("profile_listens", "items", "periods", "users"),
        writes=(
            Table(
                "sequences",
                "user_key INTEGER, feature VARCHAR, value_keys INTEGER[], support INTEGER",
            ),
            Table(
                "minsups",
                "user_key INTEGER, feature VARCHAR, minsup INTEGER, is_raised BOOLEAN",
                key=("user_key", "feature"),
            ),
            Table(
                "drifts",
                f"user_key INTEGER, month DATE, {DRIFTS}, drift_p_value DOUBLE",
                key=("user_key", "month"),
            ),
        ),
        settings=("minsup", "sequence_mode", "seed"),
        per="user",
    ),
    PythonStep(
        name="segments",
        call="tastedb.profiles.segments:segment",
        reads=("indicators", "users"),
        writes=(
            Table("sse_curve", "k INTEGER, sse DOUBLE, is_chosen BOOLEAN", key=("k",)),
            Table("centroids", f"segment INTEGER, users BIGINT, {ENTROPIES}", key=("segment",)),
            Table("user_segments", "user_key INTEGER, segment INTEGER", key=("user_key",)),
        ),
        settings=("seed", "segments"),
    ),
]
