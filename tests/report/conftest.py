import pytest
import report_crowd

import tastedb


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """A refreshed warehouse of `report_crowd`. Tests must leave its facts alone."""
    warehouse = tastedb.open(tmp_path_factory.mktemp("scenes") / "taste.duckdb")
    warehouse.set("dimensions", 2)
    warehouse.set("neighbors", 8)
    report_crowd.load(warehouse)
    warehouse.refresh()
    return warehouse


@pytest.fixture(scope="session")
def pages(scenes):
    folder = scenes.path.parent
    return {
        "crowd": scenes.report(folder / "crowd.html"),
        "user": scenes.report(folder / "user.html", user=report_crowd.ME),
    }
