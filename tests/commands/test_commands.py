import csv
import json
import logging
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import tastedb
from tastedb.cli.common import say, say_json
from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.pipeline.graph import graph
from tastedb.present.terminal.widgets import table

AWKWARD = ["=1+1", "[bold]Owls[/red]", "Hares\x1b[2J"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    warehouse = tastedb.open(tmp_path_factory.mktemp("built") / "taste.duckdb")
    likes = {"user_id": ["a", "b", "c", "c", "d"], "artist": [*AWKWARD, "Moths", "Moths"]}
    songs = {"user_id": ["a", "b"], "artist": ["Low", "Moths"], "song": ["Intro", "Intro"]}
    warehouse.load(pd.DataFrame(likes), pd.DataFrame(songs))
    warehouse.refresh("unique")
    return warehouse.path


@pytest.fixture
def refreshed(warehouse, built):
    warehouse.path.parent.mkdir()
    shutil.copy(built, warehouse.path)
    return warehouse


def test_sql_keeps_text_as_text_in_every_format(refreshed, run):
    query = "SELECT item_name, -1 AS n FROM likes WHERE item_name NOT IN ('Moths', 'Intro') "
    query += "ORDER BY user_id"
    assert json.loads(run("sql", query, "--format=json")) == [
        {"item_name": name, "n": -1} for name in AWKWARD
    ]
    rows = list(csv.reader(run("sql", "-", "--format=csv", input=query).splitlines()))
    assert rows[:3] == [["item_name", "n"], ["'=1+1", "-1"], [AWKWARD[1], "-1"]]
    table = run("sql", query)
    assert AWKWARD[1] in table and "\x1b" not in table


def test_sql_is_read_only_and_reports_errors(refreshed, run):
    assert "read-only" in run("sql", "DROP VIEW likes", status=1)
    assert "nothing" in run("sql", "FROM nothing", status=1)
    assert "first 1,000 rows" in run("sql", "FROM range(5000)")
    assert json.loads(run("sql", "SELECT 'nan'::DOUBLE AS x", "--format=json")) == [{"x": None}]


def test_show(refreshed, run):
    assert "Singled out by [bold]Owls[/red]\n" in run("show", "b")
    assert "greedy" not in run("show", "b")
    for more in ("--all", "--scope=liked_artists"):
        assert "greedy   [bold]Owls[/red] (1)\n" in run("show", "b", more)
    assert "Their scopes are: liked_artists" in run("show", "b", "--scope=liked", status=2)
    assert "also held by 1 other user" in run("show", " d ")
    assert "no user 'z'" in run("show", "z", status=1)
    shown = json.loads(run("show", "a", "--format=json"))["unique"]["liked_artists"]
    assert shown["fingerprints"]["minimum"][0]["item_name"] == "=1+1"
    assert "unique.liked_artists.fingerprints.greedy.1.item_name,'=1+1" in run(
        "show", "a", "--format=csv"
    )


def test_show_names_the_artist_of_a_song(refreshed, run):
    assert "Intro by Low (1)" in run("show", "a", "--scope", "liked_songs")


def test_no_control_code_reaches_the_terminal(refreshed, run, tmp_path, caplog):
    name = "\x1b]0;title\x07\x9b2J"
    (path := tmp_path / f"{name}.csv").write_text(f"user,time,artist\na,{name},b\n")
    printed = [
        run("load", tmp_path / f"missing{name}", status=1),
        run("load", path, "--map", f"artist={name}", status=2),
        run("show", "c", "--all"),
    ]
    logging.getLogger("tastedb").warning("About %s", name)
    for text in [*printed, caplog.text]:
        assert "\N{REPLACEMENT CHARACTER}" in text and not re.search("[\x07\x1b\x9b]", text)


def test_json_keeps_control_codes_but_escapes_them(capsys):
    say_json(names := ["\x1b\x7f\x9b", "é"])
    assert json.loads(text := capsys.readouterr().out) == names
    assert text.replace("\n", "").isprintable() and "é" in text


def test_no_line_ends_in_a_space_even_in_colour(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    say(table(["name", "a"], [["x", "long  text"], ["y", ""]]))
    coloured = capsys.readouterr().out
    lines = re.sub(r"\x1b\[\d*m", "", coloured).splitlines()
    assert "\x1b[1m" in coloured and lines[::2] == ["name  a", "x     long  text"]
    assert lines[3] == "y"


def test_status(refreshed, run):
    status = json.loads(run("status", "--format=json"))
    assert (status["users"], status["likes"], status["scopes"][0]["identifiable"]) == (4, 7, 3)
    assert "Behind the loaded facts: profiles, representative" in run("status")


@pytest.mark.slow
def test_ibis_tables_keep_their_snapshot_and_new_ones_see_the_latest(refreshed):
    before = refreshed["users"]
    refreshed.load(pd.DataFrame({"user_id": ["e"], "artist": ["Moths"]}))
    refreshed.refresh("unique")
    assert (before.count().execute(), refreshed["users"].count().execute()) == (4, 5)
    assert refreshed.sql("SELECT max(fans) AS top FROM item_popularity").top.to_list() == [3]
    with pytest.raises(tastedb.UsageError, match="unique_fingerprints"):
        refreshed.table("fingerprints")


def test_settings(warehouse, run):
    assert "Europe/Paris" in run("set", "TimeZone", "europe/paris")
    assert "auto" in run("set", "segments")
    assert warehouse.settings()["timezone"] == "Europe/Paris"
    file = warehouse.path.stat().st_ino
    run("set", "timezone", "Europe/Paris")
    assert "from 1 to 1000, not '-2'" in run("set", "bins", "-2", status=2)
    assert "such as 4GB" in run("set", "memory", "4", status=2)
    assert "no setting 'bin'" in run("set", "bin", "2", status=2)
    assert warehouse.path.stat().st_ino == file


@pytest.mark.parametrize("command", [["status"], ["refresh"], ["show", "1"], ["sql", "SELECT 1"]])
def test_reading_makes_no_warehouse(warehouse, run, command):
    assert "There is no warehouse" in run(*command, status=1)
    assert not warehouse.path.parent.exists()


def test_help_imports_nothing_heavy():
    heavy = "{'duckdb', 'numpy', 'rich', 'pyarrow', 'prefect'}"
    code = f"import sys, tastedb.cli; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_demo_stays_out_of_a_real_warehouse(refreshed, run):
    assert "is not the demo's" in run("demo", status=1)


@pytest.mark.slow
def test_the_demo_fills_the_tables_and_their_keys_hold(warehouse, run):
    shown = run("demo")
    assert len(shown.splitlines()) <= 24 and " \n" not in shown
    assert all(fact in shown for fact in ("Singled out by", "Summed up by", "Top artists"))
    everything = run("show", re.search(r"User (\d+)", shown)[1], "--all")
    for section in ("Unique fingerprints", "Representative fingerprints", "Listening profile"):
        assert section in everything
    assert all(
        method.name in everything for method in REPRESENTATIVE_METHODS if not method.is_control
    )
    assert len(list(warehouse.path.parent.glob("*.html"))) == 2
    for name in (
        "likes",
        "listens",
        "unique_fingerprints",
        "representative_scores",
        "profiles",
        "cohorts",
    ):
        assert warehouse.query(f"FROM {name} LIMIT 1").fetchall()
    with warehouse.store.read() as db:
        for model in graph().public_models:
            if key := ", ".join(f'"{column}"' for column in model.writes[0].key):
                repeated = (
                    f"SELECT {key} FROM {model.name} GROUP BY ALL HAVING count(*) > 1 LIMIT 1"
                )
                assert not db.sql(repeated).fetchall(), model.name
