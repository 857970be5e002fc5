"""CSV whose text stays text when a spreadsheet opens it."""

import re

from duckdb import DuckDBPyRelation

from tastedb.warehouse.quoting import identifier

FORMULA = r"^(\s*[=+@-]|[\t\r])"


def as_text_cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and re.match(FORMULA, value) else value


def as_text_cells(relation: DuckDBPyRelation) -> DuckDBPyRelation:
    """Put an apostrophe before any text that a spreadsheet would run as a formula."""
    cells = []
    for position, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        cell = f"#{position}"
        if kind.id in ("varchar", "enum"):
            cell = rf"regexp_replace({cell}, '{FORMULA}', '''\0')"
        cells.append(f"{cell} AS {identifier(name)}")
    return relation.project(", ".join(cells))
