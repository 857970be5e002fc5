import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from distributed import Client, LocalCluster
from operations_helpers import results

import tastedb
from tastedb.pipeline.cluster import Cluster, RemoteCall
from tastedb.pipeline.graph import graph
from tastedb.pipeline.refresh import Refresh
from tastedb.synthetic.likes import crowd
from tastedb.synthetic.listens import listening

SCOPES = ["liked_artists"]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """A loaded warehouse's file, and a copy that was refreshed on this machine."""
    folder, liked = tmp_path_factory.mktemp("local"), crowd(700, seed=3)
    loaded = tastedb.open(folder / "loaded.duckdb")
    loaded.load(liked.likes)
    loaded.load(listening(crowd(40, seed=3), days=45).listens)
    refreshed = tastedb.open(shutil.copy(loaded.path, folder / "refreshed.duckdb"))
    refreshed.refresh(scopes=SCOPES)
    return loaded.path, refreshed


@pytest.fixture
def loaded(local, warehouse):
    warehouse.path.parent.mkdir()
    shutil.copy(local[0], warehouse.path)
    return warehouse


def kill_a_busy_worker(client, refreshing):
    """Waits until both workers have finished some shards. Gives the address of the one killed."""
    pids = client.run(os.getpid)
    while not refreshing.done():
        seasoned = {task["worker"] for task in client.get_task_stream()}
        busy = [worker for worker, tasks in client.processing().items() if tasks]
        if busy and seasoned == set(pids):
            os.kill(pids[busy[0]], signal.SIGKILL)
            return busy[0]
        time.sleep(0.02)


@pytest.mark.usefixtures("prefect_api")
def test_a_cluster_that_loses_a_worker_gives_the_same_tables(local, loaded, run, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
        ThreadPoolExecutor() as pool,
    ):
        client.get_task_stream()
        options = "--scope", *SCOPES, "--dask", cluster.scheduler_address, "--scratch", scratch
        refreshing = pool.submit(run, "refresh", *options)
        killed = kill_a_busy_worker(client, refreshing)
        refreshing.result()
        assert killed and killed not in client.nthreads()
        assert set(client.run(os.getenv, "DO_NOT_TRACK").values()) == {"1"}
    assert results(loaded) == results(local[1])
    assert not list(scratch.iterdir())


@pytest.mark.usefixtures("prefect_api")
def test_a_shard_that_fails_is_tried_again(local, loaded, tmp_path):
    def fail_once_for_each_step():
        run, failed = RemoteCall.run, set()

        def flaky(call):
            if call.step not in failed:
                failed.add(call.step)
                raise OSError("The scratch folder is away for a moment.")
            return run(call)

        RemoteCall.run, RemoteCall.failed = flaky, failed

    with (
        LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        client.run(fail_once_for_each_step)
        loaded.refresh_with_prefect(scopes=SCOPES, dask=cluster.scheduler_address, scratch=tmp_path)
        [failed] = client.run(lambda: RemoteCall.failed).values()
    assert failed >= {"neighbors", "item_model", "fingerprint_scores"}
    assert results(loaded) == results(local[1])


def test_shards_of_only_the_changed_users_equal_a_local_refresh(local, warehouse, tmp_path):
    sent = []

    def run_all(calls):
        sent.extend(call.step for call in calls)
        return [call.run() for call in calls]

    copies = [tastedb.open(shutil.copy(local[1].path, tmp_path / name)) for name in "ab"]
    for copy in copies:
        copy.load(listening(crowd(5, seed=4), days=9).listens)
    cluster = Cluster(tmp_path, 3, run_all)
    sharded = Refresh(scopes=SCOPES, executor=cluster)
    sharded.publish(copies[0].store)
    copies[1].refresh(scopes=SCOPES)
    assert sent.count("profiles") == 3
    assert results(copies[0]) == results(copies[1])


def test_a_worker_says_what_it_lacks(tmp_path):
    step = graph().plan([])[0]
    call = RemoteCall(step.name, step.code, tmp_path / "unshared" / "call")
    with pytest.raises(tastedb.TasteError, match="cannot see"):
        call.run()
    with pytest.raises(tastedb.TasteError, match="another version"):
        replace(call, code="other").run()


def test_wrong_options_are_refused_before_any_server_starts(loaded, run, tmp_path):
    assert "go together" in run("refresh", "--dask", "tcp://127.0.0.1:1", status=2)
    assert "go together" in run("refresh", "--scratch", tmp_path, status=2)
    missing = tmp_path / "missing"
    assert "no folder" in run("refresh", "--dask=tcp://127.0.0.1:1", "--scratch", missing, status=2)
