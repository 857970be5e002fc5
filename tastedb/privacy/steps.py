from tastedb.pipeline.step import PythonStep, Table

LINKAGE = (
    "test VARCHAR, level VARCHAR, profiles BIGINT, tried INTEGER,"
    " right_matches INTEGER, wrong_matches INTEGER, chance DOUBLE, data_hash VARCHAR,"
    " right_low DOUBLE, right_high DOUBLE"
)
EXPOSURE = (
    "scope VARCHAR, known INTEGER, attributes VARCHAR[], users BIGINT, at_worst BIGINT,"
    " worst_share DOUBLE, unproven BIGINT, random_share DOUBLE, random_low DOUBLE,"
    " random_high DOUBLE, lot_share DOUBLE"
)
BY_SIZE = (
    "scope VARCHAR, band VARCHAR, min_items INTEGER, known INTEGER, users BIGINT,"
    " random_share DOUBLE, worst_share DOUBLE"
)
RANGES = (
    "scope VARCHAR, known INTEGER, basis VARCHAR, measured_share DOUBLE, population BIGINT,"
    " low DOUBLE, high DOUBLE"
)

STEPS = [
    PythonStep(
        name="exposure",
        family="audit",
        call="tastedb.privacy.risk:store",
        reads=(
            *("holdings", "scope_users", "scope_items", "catalogue"),
            *("user_attributes", "collection_bands"),
        ),
        writes=(
            Table("exposure", EXPOSURE),
            Table("exposure_by_size", BY_SIZE, key=("scope", "min_items", "known")),
            Table("exposure_ranges", RANGES),
        ),
        per="scope",
    ),
    PythonStep(
        name="linkage",
        family="audit",
        call="tastedb.privacy.linkage:link",
        reads=("likes", "listens", "users", "items"),
        writes=(Table("linkage", LINKAGE, key=("test", "level")),),
        settings=("seed",),
    ),
]
