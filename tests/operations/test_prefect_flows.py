"""The flows, on a real Prefect server."""

import fcntl
import json
import logging
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

import duckdb
import psutil
import pytest
import yaml
from operations_helpers import VARIABLE, command, have_ended, results, users, wait_for

from tastedb.domain.errors import TasteError
from tastedb.pipeline.graph import graph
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


def named_after(warehouse):
    from tastedb.flows.schedule import deployment_name

    return {"name": {"any_": [deployment_name(warehouse.path)]}}


def servers_of(parent):
    commands = {child: child.as_dict(["cmdline"])["cmdline"] for child in parent.children()}
    return [child for child, words in commands.items() if "temporary_server" in str(words)]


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
    assert tasks_of(prefect_api, run) == {
        step.name: "COMPLETED" for step in Refresh().plan(graph())
    }
    [summary] = read(prefect_api, "artifacts", flow_runs={"id": {"any_": [run["id"]]}})
    assert "| identifiability | liked_artists | 3 |" in summary["data"]
    stored = read(prefect_api, "logs", logs={"flow_run_id": {"any_": [run["id"]]}})
    assert any("Built identifiability" in log["message"] for log in stored)
    assert "quill" not in json.dumps([run, summary, stored, logs]).lower()
    assert not Path(os.environ["PREFECT_HOME"], "storage").exists()


def test_a_killed_refresh_leaves_no_server_behind(prefect_api, trio):
    with psutil.Popen(command(trio, "refresh", "--prefect"), env=without_server()) as process:
        servers = wait_for(lambda: servers_of(process))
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
                return read(prefect_api, "flow_runs", deployments=named_after(trio))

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
    [deployment] = read(prefect_api, "deployments", deployments=named_after(trio))
    assert deployment["global_concurrency_limit"] is None
    assert deployment["paused"] or not deployment["schedules"][0]["active"]


UNDER_AN_EVENT_LOOP = """
import asyncio, sys, tastedb

async def main():
    tastedb.open(sys.argv[1]).schedule("*/5 * * * * *", inbox=sys.argv[2], settle=0, only="facts")

asyncio.run(main())
"""


def test_a_schedule_recovers_from_kills(prefect_api, trio, tmp_path):
    """Its own server shares a database with `prefect_api`, which shows the runs."""

    def start():
        # With its usual back-off, Prefect takes five minutes to give up on a dead server.
        impatient = {"PREFECT_RUNNER_POLL_FREQUENCY": "1", "PREFECT_CLIENT_MAX_RETRIES": "0"}
        arguments = [sys.executable, "-c", UNDER_AN_EVENT_LOOP, trio.path, inbox]
        return psutil.Popen(arguments, env=without_server() | impatient)

    def runs(state):
        found = read(prefect_api, "flow_runs", deployments=named_after(trio))
        return {run["id"] for run in found if run["state_type"] == state}

    def kill(processes):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def arrives(user):
        (inbox / f"{user}.csv").write_text(f"user_id,artist\n{user},Abba\n")
        wait_for(lambda: schedule.poll() is not None or user in users(trio))
        return user in users(trio)

    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "cy.csv").write_text("user_id,artist\ncy,Abba\n")
    with trio.store.beside("lock").open("w") as lock, start() as schedule:
        fcntl.flock(lock, fcntl.LOCK_EX)  # which keeps the run from ending
        try:
            killed = wait_for(lambda: runs("RUNNING"))
        finally:
            kill([*schedule.children(recursive=True), schedule])

    with start() as schedule:
        try:
            assert arrives("dee") and "cy" in users(trio) and killed <= runs("CRASHED")
            kill(servers_of(schedule))
            assert arrives("eve")
            children = schedule.children(recursive=True)
        finally:
            schedule.terminate()
    assert schedule.returncode == 0
    wait_for(lambda: have_ended(children))


@pytest.fixture
def update(prefect_api, monkeypatch):
    from tastedb.flows import update

    monkeypatch.setattr(update, "RETRY_DELAYS", [0.01])
    monkeypatch.setattr(update, "REMOTE_RETRY_DELAYS", [0.01])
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


def test_a_source_that_is_down_holds_up_nothing(
    update, trio, postgres, tmp_path, monkeypatch, caplog
):
    """`late` comes back only once the others' rows have been published."""
    from prefect import flow

    from tastedb.flows import update as module

    postgres.run("CREATE TABLE likes AS SELECT 'cy' AS user_id, 'Abba' AS artist")
    monkeypatch.setenv("DOWN", replace(postgres, password="not-the-password").url)
    monkeypatch.setenv("LATE", f"sqlite://{tmp_path}/late.db")
    for name, variable in {"up": VARIABLE, "down": "DOWN", "late": "LATE"}.items():
        trio.define_source(name, "SELECT * FROM likes", url_env=variable)
    pull, publish, published, tried = module.pull, module.publish, Event(), set()

    def pull_when_published(store, name):
        assert name not in tried or published.wait(120)
        tried.add(name)
        return pull(store, name)

    def publish_and_come_back(*arguments):
        outcome = publish(*arguments, ["users"])
        seen.append({user for (user,) in postgres.rows("SELECT user_id FROM tastedb.users")})
        with closing(sqlite3.connect(tmp_path / "late.db")) as db:
            db.execute("CREATE TABLE IF NOT EXISTS likes AS SELECT 'dee' user_id, 'Abba' artist")
        published.set()
        return outcome

    @flow
    def ones_own():
        return update(str(trio.path), only=["facts"], publish_env=VARIABLE, return_state=True)

    seen, before = [], users(trio)
    monkeypatch.setattr(module, "pull", pull_when_published)
    monkeypatch.setattr(module, "publish", publish_and_come_back)
    caplog.set_level(logging.INFO)
    with pytest.raises(TasteError, match=r"^The source down .* password authentication failed"):
        ones_own()
    assert seen == [before | {"cy"}, before | {"cy", "dee"}]
    stored = [
        file.read_bytes() for file in Path(os.environ["PREFECT_HOME"]).rglob("*") if file.is_file()
    ]
    for password in ("not-the-password", postgres.password[:12]):
        assert password not in caplog.text and not any(password.encode() in file for file in stored)


def test_an_undone_file_stays_undone(update, trio, tmp_path, monkeypatch):
    def loads_after_a_run():
        update(str(trio.path), str(inbox), settle=0)
        return [load_id for (load_id,) in trio.query("SELECT load_id FROM loads").fetchall()]

    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "likes.csv").write_text("user_id,artist\ncy,Abba\n")
    monkeypatch.setattr("tastedb.flows.update.refresh", lambda *request: None)
    assert loads_after_a_run() == [1, 2]
    trio.undo(2)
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
