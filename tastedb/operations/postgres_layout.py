"""What a table of `main` looks like in PostgreSQL: its column types, key and comments."""

from dataclasses import dataclass

from duckdb import DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from tastedb.warehouse.quoting import identifier

# A DuckDB type: its PostgreSQL type, and the value whose Arrow form binary COPY takes for that.
ELEMENT_TYPES = {
    "boolean": ("boolean", "{}"),
    **dict.fromkeys(["tinyint", "utinyint", "smallint"], ("smallint", "{}::SMALLINT")),
    **dict.fromkeys(["usmallint", "integer"], ("integer", "{}::INTEGER")),
    **dict.fromkeys(["uinteger", "bigint"], ("bigint", "{}::BIGINT")),
    "float": ("real", "{}"),
    "double": ("double precision", "{}"),
    # PostgreSQL's text cannot hold a NUL.
    **dict.fromkeys(["varchar", "enum"], ("text", "replace({}::VARCHAR, chr(0), chr(65533))")),
}
TYPES = ELEMENT_TYPES | {
    **dict.fromkeys(["ubigint", "hugeint", "uhugeint"], ("numeric", "{}::DECIMAL(38, 0)")),
    **dict.fromkeys(
        ["timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns"], ("timestamp", "{}::TIMESTAMP")
    ),
    "timestamp with time zone": ("timestamptz", "{}"),
    "date": ("date", "{}"),
    "time": ("time", "{}"),
    "interval": ("interval", "{}"),
    "blob": ("bytea", "{}"),
    "uuid": ("uuid", "unhex(replace({}::VARCHAR, '-', ''))"),
}
# The binary form of jsonb is a version byte and then the text.
JSON = "jsonb", "chr(1) || to_json({})::VARCHAR"
NESTED = "list", "array", "struct", "map", "union"


@dataclass(frozen=True)
class Layout:
    columns: dict[str, str]
    """Each column's PostgreSQL type."""
    key: str
    """The constraint, such as `PRIMARY KEY ("scope")`, or nothing."""


def layout_of(rows: DuckDBPyRelation, key: tuple[str, ...]) -> Layout:
    types = zip(rows.columns, rows.types, strict=True)
    columns = {name: _conversion(kind)[0] for name, kind in types}
    if not key:
        return Layout(columns, "")
    names = [identifier(name) for name in key]
    nulls, listed = " OR ".join(f"{name} IS NULL" for name in names), ", ".join(names)
    checks = f"count(DISTINCT hash({listed})) = count(*), bool_or({nulls})"
    [(has_distinct_hashes, has_null)] = rows.aggregate(checks).fetchall()
    if not has_distinct_hashes and len(rows.select(listed).distinct()) < len(rows):
        return Layout(columns, "")  # as in a scope that has one id at two levels
    return Layout(columns, f"{'UNIQUE' if has_null else 'PRIMARY KEY'} ({listed})")


def converted(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    cells = [
        f"{_conversion(kind)[1].format(f'#{position}')} AS {identifier(name)}"
        for position, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1)
    ]
    return rows.project(", ".join(cells))


def _conversion(kind: DuckDBPyType) -> tuple[str, str]:
    if kind.id == "decimal":
        return str(kind).replace("DECIMAL", "numeric"), "{}"
    if kind.id in ("list", "array"):
        element = dict(kind.children)["child"]
        if isinstance(element, DuckDBPyType) and element.id in ELEMENT_TYPES:
            name, value = ELEMENT_TYPES[element.id]
            each = f"list_transform({{}}, lambda element: {value.format('element')})"
            return f"{name}[]", "{}[:]" if value == "{}" else each
    if kind.id in NESTED or str(kind) == "JSON":
        return JSON
    return TYPES.get(kind.id, TYPES["varchar"])
