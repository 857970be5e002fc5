from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import tastedb
from tastedb.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def warehouse(tmp_path):
    return tastedb.open(tmp_path / "warehouse" / "taste.duckdb")


@pytest.fixture
def run(warehouse):
    """Runs the command on `warehouse`, and requires the exit status."""

    def run(*arguments, status=0, input=None):
        arguments = ["--warehouse", str(warehouse.path), *map(str, arguments)]
        result = CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder of real data, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared is absent")
    return folder
