import pytest
import recommend_crowd

import tastedb


@pytest.fixture(scope="session")
def listeners(tmp_path_factory):
    """A refreshed warehouse of `recommend_crowd`. Tests must leave its facts alone."""
    warehouse = tastedb.open(tmp_path_factory.mktemp("listeners") / "taste.duckdb")
    warehouse.load(*recommend_crowd.tables())
    scopes = ["liked_artists", "liked_songs", "streamed_artists"]
    warehouse.refresh(["recommendations"], scopes)
    warehouse.refresh(["scopes", "profiles"])
    return warehouse
