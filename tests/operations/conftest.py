import os
import shutil
import socket
import subprocess
import sys

import httpx
import pytest
from operations_helpers import VARIABLE, wait_for

import tastedb
from benchmarks.postgres_server import programs, running_server
from tastedb.synthetic.likes import crowd
from tastedb.synthetic.listens import listening


@pytest.fixture(scope="session")
def prefect_api(tmp_path_factory):
    """A client of a real Prefect server, to which this process and its children report."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/api"
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PREFECT_")]:
            patch.delenv(name)
        patch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("prefect")))
        patch.setenv("PREFECT_API_URL", url)
        patch.setenv("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
        patch.setenv("DO_NOT_TRACK", "1")
        from prefect.context import refresh_global_settings_context
        from prefect.events.worker import EventsWorker
        from prefect.logging.handlers import APILogWorker

        refresh_global_settings_context()
        start = "server", "start", "--host", "127.0.0.1", "--port", str(port), "--no-ui"
        with (
            subprocess.Popen([sys.executable, "-m", "prefect", *start]) as server,
            httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
        ):

            def answers():
                assert server.poll() is None
                try:
                    return client.get("/health").is_success
                except httpx.TransportError:
                    return False

            try:
                wait_for(answers)
                yield client
                APILogWorker.drain_all()
                EventsWorker.drain_all()
            finally:
                server.terminate()


@pytest.fixture(scope="session")
def postgres_server():
    if not programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Run .ci/postgres to install it.")
    with running_server("fsync=off") as server:
        yield server


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    """An empty database, whose URL is in the environment variable that VARIABLE names."""
    database = postgres_server.new_database()
    monkeypatch.setenv(VARIABLE, database.url)
    yield database
    postgres_server.run(f"DROP DATABASE {database.name} WITH (FORCE)")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A refreshed crowd with likes and listens. Tests only read it."""
    warehouse, people = tastedb.open(tmp_path_factory.mktemp("built") / "taste.duckdb"), crowd(60)
    warehouse.load(people.likes)
    warehouse.load(listening(crowd(25), listens=80).listens)
    warehouse.refresh(scopes=["liked_artists", "streamed_artists"])
    return warehouse


@pytest.fixture(scope="session")
def _trio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trio")
    (folder / "likes of zebedee-quill.csv").write_text(
        "user_id,artist\nann,Abba\nann,Blur\nbob,Abba\nbob,=Cream\n"
        "zebedee-quill,Abba\nzebedee-quill,Blur\nzebedee-quill,Quillharmonic\n"
    )
    warehouse = tastedb.open(folder / "taste.duckdb")
    warehouse.load(folder / "likes of zebedee-quill.csv")
    warehouse.refresh()
    return warehouse.path


@pytest.fixture
def trio(_trio, warehouse):
    """`warehouse`, refreshed, with three users. All that ann likes, zebedee-quill likes too."""
    warehouse.path.parent.mkdir()
    shutil.copy(_trio, warehouse.path)
    return warehouse
