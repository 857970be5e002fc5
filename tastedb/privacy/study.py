"""The paper's results on a release, beside those on its original (Matrosova et al., 3.7)."""

from duckdb import DuckDBPyConnection

from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record, records

FAMILIES = ("unique", "representative")
GENRES_SHOWN = 5
GENRES_PART = 3


def results(db: DuckDBPyConnection, scope: str) -> list[Record]:
    return records(db, scripts.text("privacy/study_results", scope=scope))


def side_by_side(original: list[Record], released: list[Record]) -> list[Record]:
    after = {row["result"]: row["value"] for row in released}
    genres = [row for row in original if row["part"] == GENRES_PART]
    return [
        {"result": row["result"], "is_share": row["is_share"], "original": row["value"]}
        | {"release": after.get(row["result"], 0.0 if row in genres else None)}
        for row in [
            *(row for row in original if row["part"] != GENRES_PART),
            *genres[:GENRES_SHOWN],
        ]
    ]
