"""Reads a model from sql/LAYER/FAMILY/NAME.sql, whose comments hold all that it declares."""

import re
from itertools import takewhile
from pathlib import Path

from tastedb.pipeline.step import TABLE_NAME, Model, Table

DIRECTIVE = re.compile(r"(key|per|as): (.*)")
COLUMN_COMMENT = re.compile(r'(\w+)"?,? +-- (.*)')
SETTING = re.compile(r"getvariable\('(\w+)'\)")


def read_model(path: Path) -> Model:
    sql = path.read_text(encoding="utf-8")
    lines = sql.splitlines()
    header = [line[2:].strip() for line in takewhile(lambda line: line.startswith("--"), lines)]
    directives = {match[1]: match[2] for line in header if (match := DIRECTIVE.match(line))}
    body = re.sub(r"--.*", "", sql)
    is_public = path.parent.parent.name == "main"
    name = f"main.{path.stem}" if is_public else path.stem
    return Model(
        name=name,
        family=path.parent.name,
        reads=tuple(sorted(set(TABLE_NAME.findall(body)))),
        writes=(Table(name, key=tuple(re.findall(r"\w+", directives.get("key", "")))),),
        settings=tuple(sorted(set(SETTING.findall(body)))),
        per={None: None, "scope": "scope", "user": "user"}[directives.get("per")],
        sql=sql.rstrip().removesuffix(";"),
        is_view=is_public or directives.get("as") == "view",
        comment=" ".join(line for line in header if line and not DIRECTIVE.match(line)),
        column_comments=dict(COLUMN_COMMENT.findall(sql)),
    )
