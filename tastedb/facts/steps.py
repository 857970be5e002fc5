from tastedb.pipeline.step import PythonStep, Table

STEPS = [
    PythonStep(
        name="item_keys",
        call="tastedb.facts.keys:item_keys",
        reads=("named_items",),
        writes=(
            Table("item_keys", "item_key INTEGER, level VARCHAR, item_id VARCHAR", keeps_rows=True),
        ),
    ),
    PythonStep(
        name="repeated_plays",
        call="tastedb.facts.repeats:repeated_plays",
        reads=("tastedb_raw.plays", "tastedb_raw.files", "mention_keys"),
        writes=(Table("repeated_plays", "user_key INTEGER, play_id BIGINT"),),
        per="user",
    ),
]
