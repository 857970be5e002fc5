import pytest
import report_crowd

import tastedb


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """`report_crowd`, with two scopes refreshed. Tests must leave its facts alone."""
    warehouse = tastedb.open(tmp_path_factory.mktemp("scenes") / "taste.duckdb")
    warehouse.set("dimensions", 2)
    warehouse.set("neighbors", 8)
    report_crowd.load(warehouse)
    warehouse.refresh(scopes=["liked_artists", "streamed_songs"])
    return warehouse


@pytest.fixture(scope="session")
def pages(scenes):
    """Both pages, with everything built. That takes long, so their tests are `slow`."""
    folder = scenes.path.parent
    return {
        "crowd": scenes.report(folder / "crowd.html"),
        "user": scenes.report(folder / "user.html", user=report_crowd.ME),
    }
