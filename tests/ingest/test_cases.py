"""Small inputs that are easy to misread, with their right results, read from ../shared."""

import shlex
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from tastedb.cli import main

FOLDER = Path(__file__).parents[3] / "shared" / "data" / "cases"
CASES = tomllib.loads((FOLDER / "cases.toml").read_text("utf-8")) if FOLDER.is_dir() else {}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES or ["absent"])
def test_case(name, shared, warehouse, run, refresh, monkeypatch):
    case = CASES[name]
    monkeypatch.chdir(shared / "cases")
    *earlier, last = map(shlex.split, case["run"])
    for arguments in earlier:
        run(*arguments)
    arguments = ["--warehouse", str(warehouse.path), *last]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    if result.exit_code or "query" not in case:
        assert result.exit_code and "refused" in case, result.output
        assert case["refused"] in result.output
    else:
        refresh()
        [row] = warehouse.query(case["query"]).fetchall()
        assert ", ".join(map(str, row)) == case["answer"]
