"""Who a row belongs to, what is known of users, and how they are removed."""

import pyarrow as pa
import pytest

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest.removal import is_known, remove_user

ATTRIBUTES = "SELECT user_id, attribute, value FROM user_attributes"


def test_ids_lose_the_point_only_where_all_became_floats(warehouse, write, select):
    warehouse.load(
        write("whole.csv", "user_id,artist_id", "12,5", "007,5", "Jos\xe9,5"),
        write("floats.csv", "user_id,artist_id", "12.0,5.0", "13.0,5.0", ",6.0"),
        write("commas.csv", "user_id;artist_id", "12,0;5,0", "13,0;5,0"),
        write("versions.csv", "user_id,artist_id", "1.0,5", "1.5,5", "Jose\u0301,5", "1e5,5"),
    )
    users = select("SELECT user_id FROM tastedb_raw.users")
    assert users == [*zip(["007", "1.0", "1.5", "12", "13", "1e5", "Jos\xe9"])]
    assert select("SELECT artist_id FROM tastedb_raw.mentions") == [("5",)]


@pytest.mark.parametrize(
    "ids",
    [
        pa.array(["1,23457E+11"]),
        pa.array(["9007199254740992.0"]),
        pa.array(["9007199254740992,0"]),
        pa.array([1.2345678901234568e17]),
        pa.array([16_777_217.0], pa.float32()),
    ],
)
def test_ids_that_may_be_rounded_are_refused(warehouse, ids):
    with pytest.raises(TasteError, match=r"the user_id .* may be rounded"):
        warehouse.load(pa.table({"user_id": ids, "artist": ["A"]}))


@pytest.mark.slow
def test_rows_without_a_user_can_be_refused_and_merged_users_get_a_note(warehouse, write):
    with pytest.raises(TasteError, match=r"own\.csv: .* --user"):
        warehouse.load(write("own.csv", "artist,song,time", "A,S,1600000000"), require_user=True)
    files = [write(f"{user}.csv", f"user,artist\n{user},A\n") for user in ("ann", "bo")]
    [merged] = warehouse.load(*files, user="me", require_user=True).notes
    assert "2 users, such as ann and bo" in merged


@pytest.mark.slow
def test_a_user_has_one_zone_that_duckdb_knows(load):
    [several] = load("user_id timezone", ("u", "Asia/Tokyo"), ("u", "europe/rome")).notes
    assert "such as u, are given several time zones" in several
    with pytest.raises(TasteError, match="not a named time zone"):
        load("user_id timezone", ("u", "localtime"))


@pytest.mark.slow
def test_only_named_attributes_are_stored_and_a_later_load_replaces_them(
    warehouse, run, write, load, refresh, select
):
    likes = write(
        "likes.csv",
        "user,artist,country,age,email",
        "1,A, Peru ,25.0,one@example.org",
        "1,B,Peru,25.0,one@example.org",
        "1,C,Chile,25.0,one@example.org",
        "2,A,Japan,,two@example.org",
    )
    assert "'height'" in run("load", likes, "--attribute", "height", status=2)
    shown = run("load", likes, "--attribute", "country", "--attribute", "age")
    assert "several values of country" in shown and "not read: 'email'" in shown
    assert b"example.org" not in warehouse.path.read_bytes()
    with pytest.raises(UsageError, match="cannot be called"):
        load("user_id timezone", (1, "UTC"), attributes="timezone")

    moved = load("user_id Country", (1, None), (2, "Mali"), (3, "Fiji"), attributes="Country")
    refresh()
    first = [("1", "age", "25"), ("1", "country", "Peru")]
    assert select(ATTRIBUTES) == [*first, ("2", "country", "Mali"), ("3", "country", "Fiji")]
    warehouse.undo(moved.load_id)
    refresh()
    assert select(ATTRIBUTES) == [*first, ("2", "country", "Japan")]


@pytest.mark.slow
def test_a_removed_user_leaves_no_trace_and_cannot_be_loaded_again(warehouse, write, select):
    crowd = write(
        "with_Mar\xeda/all.csv",
        "user,artist,song,town,liked",
        "mar\xeda,Only Hers,Her Song,Hamlet,yes",
        "mar\xeda,Her Alias,,Hamlet,yes",
        "mar\xeda,Her Dislike,,Hamlet,no",
        "12,Shared,,,yes",
        "2,Shared,,,yes",
        "2,Spelled,,,yes",
    )
    warehouse.load(crowd, attributes="town")
    warehouse.load(write("Garcia.csv", "artist", "Shared"), user="mar\xeda")
    warehouse.exclude("artist", "Only Hers")
    warehouse.exclude("song", "name:only hers|her song")
    warehouse.merge_artists({"Spelled": "Her Alias", "Her Alias": "Shared"})
    with warehouse.store.write() as draft:
        assert remove_user(draft.db, " mari\u0301a", "12")
        assert is_known(draft.db, "mar\xeda") and not is_known(draft.db, "maria")
    again = write("again.csv", "user,artist", "mari\u0301a,Only Hers", "12.0,Only Hers", "x,Shared")
    assert warehouse.load(again).set_aside == {"forgotten user": 2}
    tables = select("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'tastedb_raw'")
    stored = str([select(f"FROM tastedb_raw.{table}") for (table,) in tables]).lower()
    traces = "mar\xeda", "garcia", "hers", "her song", "her alias", "her dislike", "hamlet"
    assert [trace for trace in traces if trace in stored] == []
    assert select("FROM aliases") == [("Spelled", "merge", "Shared")]
