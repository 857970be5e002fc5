"""Values as SQL text, for statements that take no parameters.

Small hot statements use these too: binding a first parameter makes DuckDB import pandas.
"""

from collections.abc import Iterable


def literal(value: object) -> str:
    if value is None:
        return "NULL"
    return "'" + str(value).replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def rows(records: Iterable[Iterable[object]]) -> str:
    """A VALUES clause, of at least one record."""
    return "VALUES " + ", ".join(f"({', '.join(map(literal, record))})" for record in records)


def quoted(table: str) -> str:
    """`schema.name`, where either may be a keyword or a user's own."""
    return ".".join(map(identifier, table.split(".", 1)))
