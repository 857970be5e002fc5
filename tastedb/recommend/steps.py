from tastedb.pipeline.step import PythonStep, Table
from tastedb.unique.steps import SCOPE, USER

STEPS = [
    PythonStep(
        name="recommended_items",
        family="recommendations",
        call="tastedb.recommend.everyone:recommend_to_everyone",
        reads=(*SCOPE, "item_weights", "known_items"),
        writes=(
            Table(
                "recommended_items",
                f"{USER}, rank UTINYINT, item_key INTEGER, score INTEGER, near_key INTEGER",
            ),
        ),
        per="scope",
        reads_other_scopes=True,
    ),
]
