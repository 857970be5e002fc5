"""The parts of a listening profile that kernels work out."""

from tastedb.domain.features import FEATURES
from tastedb.pipeline.step import PythonStep, Table, enum

ENTROPIES = ", ".join(f"{feature}_entropy DOUBLE" for feature in FEATURES)
DRIFTS = ", ".join(f"{f}_drift DOUBLE, {f}_chance_drift DOUBLE" for f in FEATURES)
INDICATORS = (
    f"feature {enum(FEATURES)}, total BIGINT, distinct_values BIGINT, entropy DOUBLE,"
    " top_key INTEGER, representative_from BIGINT"
)

STEPS = [
    PythonStep(
        name="profiles",
        call="tastedb.profiles.batches:build_profiles",
        reads=("profile_listens", "items", "calendar", "periods", "users"),
        writes=(
            # A null month stands for the whole history, as in `periods`.
            Table(
                "value_counts", "user_key INTEGER, month DATE, value_key INTEGER, listens BIGINT"
            ),
            Table("indicators", f"user_key INTEGER, month DATE, {INDICATORS}"),
            Table("yearly_indicators", f"user_key INTEGER, year INTEGER, {INDICATORS}"),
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
