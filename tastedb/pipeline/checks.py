"""What is measured of a table once it is built: that its key holds, and a digest of its rows."""

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.pipeline.cache import digest
from tastedb.warehouse.quoting import identifier

WHOLE = ""
"""In place of a scope, for what is not split by scope."""

# Rows of these are never changed, and their keys are never used again.
ROW_IDENTITY = {"tastedb_raw.mentions": "mention_key", "tastedb_raw.users": "user_key"}
# A load's rows can only be deleted, ended by a later load, or revived by undoing that, and no load
# id is used twice. So counting them shows any change, but for a migration, which drops the results.
COUNTED_BY_LOAD = ("tastedb_raw.likes", "tastedb_raw.plays")


def check_key(
    db: DuckDBPyConnection, table: str, key: tuple[str, ...], where: str = "true"
) -> None:
    if not key:
        return
    columns = ", ".join(map(identifier, key))
    has_null = " OR ".join(f"{identifier(column)} IS NULL" for column in key)
    rows = f"(FROM {table} WHERE {where})"
    distinct = _distinct_keys(db, f"(FROM {rows} WHERE NOT ({has_null}))", key)
    [(is_proven,)] = db.sql(f"SELECT ({distinct}) = count(*) FROM {rows}").fetchall()
    if is_proven:
        return
    offender = db.sql(
        f"SELECT {columns} FROM {rows} GROUP BY ALL HAVING count(*) > 1 OR {has_null} LIMIT 1"
    ).fetchone()
    if offender:
        raise TasteError(
            f"{table} must have one row per {', '.join(key)}, but {offender} is repeated or null."
        )


def _distinct_keys(db: DuckDBPyConnection, rows: str, key: tuple[str, ...]) -> str:
    """A query for at most the number of distinct keys, at a fraction of the cost of DISTINCT."""
    *others, last = map(identifier, key)
    if db.sql(f"SELECT {last} FROM {rows}").types != ["INTEGER"]:
        return f"SELECT count(DISTINCT hash({', '.join([*others, last])})) FROM {rows}"
    # Numbers are dense, so 64 of them share a group, in which each has a bit.
    bits = f"bit_count(bit_or(1::UBIGINT << ({last} & 63)::UBIGINT))"
    groups = ", ".join([*others, f"{last} >> 6"])
    return f"SELECT sum(keys) FROM (SELECT {bits} AS keys FROM {rows} GROUP BY {groups})"


def digests_of(db: DuckDBPyConnection, table: str, where: str = "true") -> dict[str, str]:
    """For each scope with rows, or else for the whole table, a digest that ignores row order."""
    if table in COUNTED_BY_LOAD:
        table = f"(SELECT load_id, ended_by, count(*) AS rows FROM {table} GROUP BY ALL)"
    relation = db.sql(f"SELECT {ROW_IDENTITY.get(table, '*')} FROM {table}")
    columns = dict(zip(relation.columns, map(str, relation.types), strict=True))
    is_split = table.startswith("tastedb_core.") and bool(columns.pop("scope", ""))
    scope, groups = ("scope", "GROUP BY scope") if is_split else (f"'{WHOLE}'", "HAVING count(*)")
    values = ", ".join(_hashable(identifier(name), kind) for name, kind in columns.items()) or "0"
    total = f"sum((hash(hash({values})) >> 1)::BIGINT)"  # DuckDB is slow to sum unsigned numbers
    contents = f"count(*) || ':' || {total} || ':{digest(columns)[:8]}'"
    sql = f"SELECT {scope}::VARCHAR, {contents} FROM {table} WHERE {where} {groups}"
    return dict(db.sql(sql).fetchall())


def _hashable(column: str, sql_type: str) -> str:
    """DuckDB's own hash of text misses changes that are confined to every eighth byte."""
    if "VARCHAR" not in sql_type:
        return column
    text = f"{column}::VARCHAR"
    return f"if(strlen({text}) < 16, hash({text}), hash(md5_number({text})))"
