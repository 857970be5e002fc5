"""The flows, on a real Prefect server."""

import json
import logging
import os
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import psutil
import pytest
import yaml
from operations_helpers import command, have_ended, results, users, wait_for

from tastedb.domain.errors import TasteError
from tastedb.pipeline.refresh import Refresh

pytestmark = pytest.mark.slow


def read(api, kind, **filters):
    return api.post(f"/{kind}/filter", json=filters).raise_for_status().json()


def refresh_of(api, warehouse):
    [run] = [
        run
        for run in read(api, "flow_runs")
        if run["parameters"]["warehouse"] == str(warehouse.path)
    ]
    return run


def tasks_of(api, run):
    tasks = read(api, "task_runs", flow_runs={"id": {"any_": [run["id"]]}})
    return {task["name"].rpartition("-")[0]: task["state_type"] for task in tasks}


def without_server():
    return {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}


def test_the_flow_gives_the_same_tables_on_a_temporary_server(prefect_api, trio):
    expected = results(trio)
    with trio.store.write() as draft:
        draft.db.execute("DELETE FROM tastedb_core.ledger_builds")
        draft.db.execute("DELETE FROM tastedb_core.identifiability")
    arguments = command(trio, "refresh", "--prefect")
    with psutil.Popen(
        arguments, env=without_server(), stderr=subprocess.PIPE, text=True
    ) as process:
        assert "temporary server" in process.stderr.readline()
        assert "Beginning flow run" in process.stderr.readline()
        children = process.children(recursive=True)
        logs = process.stderr.read()
    assert process.returncode == 0 and "Traceback" not in logs
    assert children and have_ended(children)
    assert results(trio) == expected

    # The temporary server keeps its records in the same Prefect home as ours.
    run = refresh_of(prefect_api, trio)
    assert tasks_of(prefect_api, run) == {step.name: "COMPLETED" for step in Refresh().plan}
    [summary] = read(prefect_api, "artifacts", flow_runs={"id": {"any_": [run["id"]]}})
    assert "| identifiability | liked_artists | 3 |" in summary["data"]
    stored = read(prefect_api, "logs", logs={"flow_run_id": {"any_": [run["id"]]}})
    assert any("Built identifiability" in log["message"] for log in stored)
    assert "quill" not in json.dumps([run, summary, stored, logs]).lower()
    assert not Path(os.environ["PREFECT_HOME"], "storage").exists()


def test_a_killed_refresh_leaves_no_server_behind(prefect_api, trio):
    with psutil.Popen(command(trio, "refresh", "--prefect"), env=without_server()) as process:
        servers = wait_for(
            lambda: [c for c in process.children() if "temporary_server" in " ".join(c.cmdline())]
        )
        process.kill()
    wait_for(lambda: have_ended(servers))


def test_a_plain_refresh_never_imports_prefect(trio):
    script = (
        "import sys, tastedb.cli, tastedb; warehouse = tastedb.open(sys.argv[1]);"
        "warehouse.set('min_play_seconds', 1); assert warehouse.refresh('profiles').built;"
        "assert 'prefect' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, trio.path], check=True)


def test_a_schedule_publishes_despite_a_bad_file(prefect_api, trio, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "bad.zip").write_bytes(b"PK\x03\x04 and no more")
    (inbox / "cyrille.csv").write_text("who,artist\ncyrille,Abba\n")
    arguments = "--inbox", inbox, "--settle", 0, "--map", "user_id=who", "--only", "unique"
    every_second = "--cron", "* * * * * *", "--export", tmp_path / "out"
    with (
        (inbox / "unfinished.csv").open("w", buffering=1) as unfinished,
        psutil.Popen(command(trio, "schedule", *arguments, *every_second)) as process,
    ):
        unfinished.write("who,artist\ndee,Abba\n")
        try:

            def runs():
                assert process.poll() is None
                return read(prefect_api, "flow_runs", deployments={"name": {"like_": "taste-"}})

            def failed():
                assert sum(run["state_type"] == "RUNNING" for run in runs()) <= 1
                return [run for run in runs() if run["state_type"] == "FAILED"]

            [run, *_] = wait_for(failed)
            children = process.children(recursive=True)
        finally:
            process.send_signal(signal.SIGTERM)
    wait_for(lambda: have_ended(children))
    assert run["auto_scheduled"] and "bad.zip: cannot be unpacked" in run["state"]["message"]
    assert users(trio) == {"ann", "bob", "zebedee-quill", "cyrille"}
    assert len(duckdb.read_parquet(str(tmp_path / "out" / "identifiability.parquet"))) == 4
    stored = read(prefect_api, "logs", logs={"flow_run_id": {"any_": [run["id"]]}})
    assert "1 kept" in json.dumps(stored) and "cyrille" not in json.dumps([run, stored])
    [deployment] = read(prefect_api, "deployments")
    assert deployment["global_concurrency_limit"]["limit"] == 1
    assert deployment["paused"] or not deployment["schedules"][0]["active"]


@pytest.fixture
def update(prefect_api, monkeypatch):
    from tastedb.flows import update

    monkeypatch.setattr(update, "RETRY_DELAYS", [0.01])
    return update.update


def test_a_passing_fault_is_retried_and_then_named(update, trio, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr("tastedb.warehouse.store.READ_PATIENCE", 0)
    with duckdb.connect(trio.path):
        state = update(str(trio.path), return_state=True)
    assert state.is_failed() and "is locked by" in state.message
    assert "Retry 1/1" in caplog.text and "Traceback" not in caplog.text

    caplog.clear()
    with pytest.raises(TasteError, match="no warehouse"):
        update(str(trio.path.with_name("missing.duckdb")))
    assert "Retry 1/1" not in caplog.text


def test_a_growing_file_waits_and_an_undone_one_stays_undone(update, trio, tmp_path, monkeypatch):
    (inbox := tmp_path / "inbox").mkdir()
    (file := inbox / "likes.csv").write_text("user_id,artist\ncy,Ab")
    monkeypatch.setattr("tastedb.flows.update.refresh", lambda *request: None)
    from tastedb.ingest.load import load

    def load_while_it_grows(*arguments, **options):
        receipt = load(*arguments, **options)
        file.write_text("user_id,artist\ncy,Abba\n")
        return receipt

    def loads_after_a_run():
        update(str(trio.path), str(inbox), settle=0)
        return [load_id for (load_id,) in trio.query("SELECT load_id FROM loads").fetchall()]

    with monkeypatch.context() as patch:
        patch.setattr("tastedb.flows.update.load", load_while_it_grows)
        assert loads_after_a_run() == [1]
    assert loads_after_a_run() == [1, 3]
    trio.undo(3)
    assert loads_after_a_run() == [1]


def test_a_wrong_cron_is_refused(prefect_api, trio, run):
    assert "--cron takes" in run("schedule", "--cron", "daily", status=2)


def test_prefect_yaml_fits_the_flow(prefect_api):
    from prefect.flows import load_flow_from_entrypoint

    project = yaml.safe_load((Path(__file__).parents[2] / "prefect.yaml").read_text())
    [deployment] = project["deployments"]
    flow = load_flow_from_entrypoint(deployment["entrypoint"], use_placeholder_flow=False)
    assert (
        deployment["parameters"].items()
        <= flow.validate_parameters(deployment["parameters"]).items()
    )
