from tastedb.pipeline.step import PythonStep, Table

STEPS = [
    PythonStep(
        name="own_items",
        family="scopes",
        call="tastedb.pipeline.own_steps:number_items",
        is_only_sql=True,
        reads=("own_pairs", "items"),
        writes=(
            # The items that only a user's scope names. Their keys are negative, and for good.
            Table(
                "own_items",
                "item_key INTEGER, level VARCHAR, item_id VARCHAR",
                key=("item_key",),
                is_permanent=True,
            ),
            Table("own_scopes", "scope VARCHAR, level VARCHAR"),
        ),
    )
]
