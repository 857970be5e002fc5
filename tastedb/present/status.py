"""What `status` returns."""

from duckdb import DuckDBPyConnection

from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record, records
from tastedb.warehouse.scopes import scopes_of

NOTES = "SELECT DISTINCT scope, note FROM tastedb_core.ledger_builds WHERE note NOT NULL"


def status(db: DuckDBPyConnection) -> Record:
    found = records(db, scripts.text("present/scope_totals"))
    return records(db, scripts.text("present/totals"))[0] | {
        "scopes": [row for scope in scopes_of(db) for row in found if row["scope"] == scope],
        "behind": families_behind(db),
        "notes": records(db, f"{NOTES} ORDER BY ALL"),
    }


def families_behind(db: DuckDBPyConnection) -> list[str]:
    return [row["family"] for row in records(db, "FROM freshness WHERE is_behind ORDER BY family")]
