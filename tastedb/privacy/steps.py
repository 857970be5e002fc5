from tastedb.pipeline.step import PythonStep, Table

LINKAGE = (
    "test VARCHAR, level VARCHAR, profiles BIGINT, tried INTEGER,"
    " right_matches INTEGER, wrong_matches INTEGER, chance DOUBLE, data_hash VARCHAR"
)

STEPS = [
    PythonStep(
        name="linkage",
        family="audit",
        call="tastedb.privacy.linkage:link",
        reads=("likes", "listens", "users", "items"),
        writes=(Table("linkage", LINKAGE, key=("test", "level")),),
        settings=("seed",),
    ),
]
