import json
import os
import re
import stat

import privacy_oracle as oracle
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tastedb
from tastedb.privacy import outputs, population
from tastedb.synthetic.likes import crowd

CROWD = crowd(250)
HELD = oracle.sets_of(CROWD.likes.to_pylist(), "artist_id")


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    warehouse = tastedb.open(tmp_path_factory.mktemp("releases") / "taste.duckdb")
    warehouse.load(CROWD.likes, CROWD.items)
    warehouse.set("dimensions", 8)
    return warehouse


@pytest.fixture
def fresh(tmp_path_factory):
    return tastedb.open(tmp_path_factory.mktemp("fresh") / "taste.duckdb")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def by_real_user(folder):
    owners = {row["pseudonym"]: row["user_id"] for row in oracle.read_rows(folder / "key.csv")}
    released = oracle.sets_of(oracle.read_rows(folder / "out.csv"))
    assert owners.keys() == released.keys()
    return {owners[pseudonym]: items for pseudonym, items in released.items()}


@pytest.mark.parametrize(
    "known", [None, *(pytest.param(m, marks=pytest.mark.slow) for m in (2, 3))]
)
def test_the_file_keeps_the_guarantee_and_the_statement_is_true(run, tmp_path, known):
    mode = ["--k", 3, *(["--known", known] if known else [])]
    made = json.loads(
        run("anonymize", "--out", "out.csv", "--key", "key.csv", *mode, "--format", "json")
    )
    released = by_real_user(tmp_path)
    assert not oracle.exposed(released, 3, known)
    assert all(items <= HELD[user] for user, items in released.items())
    assert (made["users"], made["users_kept"]) == (250, len(released))
    assert made["likes_kept"] == sum(map(len, released.values()))
    assert made["items_kept"] == len(set().union(*released.values()))
    assert made["mainstream_after"] > made["mainstream_before"]
    assert made["untrue_rows"] == 0
    assert 0 < made["linked"] == made["attacks"]["linkage"][-1]["rate"]
    assert made["linked"] <= 1 / 3 or known
    assert [row["third"] for row in made["recall_by_third"]] == ["niche", "middle", "mainstream"]
    assert stat.S_IMODE((tmp_path / "key.csv").stat().st_mode) == 0o600
    assert "It holds" in run("audit", "--release", "out.csv", *mode)
    assert "It fails" in run("audit", "--release", "out.csv", "--k", 100, status=3)


def test_a_smooth_release_says_how_much_is_untrue(run, tmp_path):
    printed = run("anonymize", "--out", "out.csv", "--key", "key.csv", "--smooth")
    released = by_real_user(tmp_path)
    assert not oracle.exposed(released, 5, None)
    assert not oracle.without_majority(HELD, released)
    untrue = sum(len(items - HELD[user]) for user, items in released.items())
    share = untrue / sum(map(len, released.values()))
    assert f"{share:.1%} of the rows ({untrue}) are untrue" in printed
    assert "Every row is true" not in printed


@pytest.mark.slow
def test_a_release_that_can_be_linked_does_not_read_as_safe(run):
    assert "Not safe from someone who knows" in run(
        "anonymize", "--out", "a.csv", "--k", 9, "--known", 1
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "mode",
    ["genre", "genre --known 2", "cluster --clusters 9", "cluster --keep-items", "genre --smooth"],
)
def test_a_label_is_released_only_for_who_holds_one_of_its_items(run, tmp_path, mode):
    files = ["--out", "out.csv", "--key", "key.csv", "--legend", "legend.csv"]
    printed = run("anonymize", *files, "--generalize", *mode.split())
    assert "likes, or their" in printed
    assert "The legend lies outside the guarantee" in printed
    released, legend = by_real_user(tmp_path), oracle.read_rows(tmp_path / "legend.csv")
    assert not oracle.exposed(released, 5, 2 if "--known" in mode else None)
    for row in legend:
        fans = sum(row["item_id"] in held for held in HELD.values())
        assert int(row["min_fans"]) == fans // 5 * 5 > 0
    entries = set().union(*released.values())
    assert any(map(str.isdecimal, entries)) == ("--keep-items" in mode)
    assert {row["label_id"] for row in legend} <= entries
    if "genre" in mode and "--smooth" not in mode:
        genre = {str(item["artist_id"]): item["genre"] for item in CROWD.items.to_pylist()}
        assert all(labels <= set(map(genre.get, HELD[user])) for user, labels in released.items())


@pytest.mark.slow
def test_pseudonyms_are_fresh_and_set_the_order(warehouse, run, tmp_path):
    printed = run("anonymize", "--out", "a.csv")
    warehouse.anonymize("b.parquet")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "b.parquet"]
    first, second = oracle.read_rows(tmp_path / "a.csv"), pq.read_table("b.parquet").to_pylist()
    for rows in (first, second):
        assert list(rows[0]) == ["user_id", "item_id", "item_name"]
        assert rows == sorted(rows, key=lambda row: (row["user_id"], row["item_id"]))
        assert all(re.fullmatch("u[0-9a-f]{24}", row["user_id"]) for row in rows)
    first, second = oracle.sets_of(first), oracle.sets_of(second)
    assert first.keys().isdisjoint(second)
    assert list(first.values()) != list(second.values())
    assert sorted(map(sorted, first.values())) == sorted(map(sorted, second.values()))
    for words in (
        "Relative recall@20",
        "mainstream",
        "linkage from 5 likes",
        "not differential privacy",
    ):
        assert words in printed


def the_rarest_item_for_all(sets, *_):
    return oracle.as_matrix([{0}] * sets.shape[0], sets.shape[1])


@pytest.mark.parametrize(
    ("faulty", "options", "words"),
    [
        (lambda sets, *_: sets, [], r"[1-9]\d* users exposed"),
        (the_rarest_item_for_all, [], "249 untrue"),
        (the_rarest_item_for_all, ["--smooth"], "249 untrue"),
    ],
)
def test_a_faulty_method_writes_nothing(run, tmp_path, monkeypatch, faulty, options, words):
    monkeypatch.setattr(population, "anonymous_part", faulty)
    (tmp_path / "out.csv").write_text("earlier")
    printed = run("anonymize", "--out", "out.csv", "--key", "key.csv", *options, status=1)
    assert re.search(words, printed)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.slow
def test_files_appear_together_or_not_at_all(run, tmp_path):
    (tmp_path / "key.csv").write_text("earlier")
    run("anonymize", "--out", f"{'a' * 300}.csv", "--key", "key.csv", status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--out a.csv --key ./A.csv", 2, "the same file"),
        ("--out link.csv", 2, "the warehouse"),
        ("--out a.csv --key hard.csv", 2, "the warehouse"),
        ("--out a.csv --key old.csv", 2, "key of an earlier release"),
        ("--out old.csv", 2, "key of an earlier release"),
        ("--out a.xlsx", 2, "not .xlsx"),
        ("--out nowhere/a.csv", 2, "no folder"),
        ("--out .", 2, "name of a file"),
        ("--out a.csv --k 1", 2, "--k takes"),
        ("--out a.csv --k 2 --k 3", 2, "one --k"),
        ("--out a.csv --smooth --known 2", 2, "does not go with --known"),
        ("--out a.csv --keep-items", 2, "goes with --generalize"),
        ("--out a.csv --scope liked_songs", 2, "no data"),
        ("--compare --key a.csv", 2, "does not go with --compare"),
        ("--k 3", 2, "Give --out"),
        ("--out a.csv --k 251", 1, "only 250 users"),
        pytest.param(
            f"--out {'a' * 300}.csv",
            1,
            "Nothing was written",
            id="long name",
            marks=pytest.mark.slow,
        ),
        ("--out a.csv --k 250", 1, "no 250 users share"),
    ],
)
def test_refusals_write_nothing(warehouse, run, tmp_path, arguments, status, words):
    (tmp_path / "link.csv").symlink_to(warehouse.path)
    os.link(warehouse.path, "hard.csv")
    (tmp_path / "old.csv").write_text("user_id,pseudonym\n")
    assert words in run("anonymize", *arguments.split(), status=status)
    assert {path.name for path in tmp_path.iterdir()} == {"link.csv", "hard.csv", "old.csv"}


@pytest.mark.slow
def test_a_loaded_file_is_not_replaced_from_another_folder(fresh, tmp_path, monkeypatch):
    (tmp_path / "other").mkdir()
    (tmp_path / "real.csv").write_text("user_id,artist\na,x\nb,x\n")
    (tmp_path / "likes.csv").symlink_to("real.csv")
    fresh.load("likes.csv")
    monkeypatch.chdir("other")
    for name in ("../likes.csv", "../real.csv"):
        with pytest.raises(tastedb.UsageError, match="which was loaded"):
            fresh.anonymize(name, k=2)


def test_a_file_whose_place_is_not_known_is_known_by_its_name(tmp_path):
    (out := tmp_path / "likes.csv").write_text("earlier")
    for loaded in [("data/likes.csv", None), ("likes.csv", str(tmp_path / "moved" / "likes.csv"))]:
        with pytest.raises(tastedb.UsageError, match="which was loaded"):
            outputs.refuse_overwriting({"--out": out}, [loaded])
    outputs.refuse_overwriting({"--out": out}, [("likes.csv", __file__), ("other.csv", None)])


@pytest.mark.slow
def test_a_release_follows_the_facts_and_keeps_text_as_text(fresh, tmp_path):
    (tmp_path / "likes.csv").write_text("user_id,artist\n@a,=1+1\nb,=1+1\n")
    fresh.load("likes.csv")
    late = fresh.load(pa.table({"user_id": ["c"], "artist": ["=1+1"]}))
    with pytest.raises(tastedb.UsageError, match="which was loaded"):
        fresh.anonymize("likes.csv", k=2)
    with pytest.raises(tastedb.TasteError, match="has a genre"):
        fresh.anonymize("out.csv", k=2, generalize="genre")
    assert fresh.anonymize("out.csv", k=2, key="key.csv")["users_kept"] == 3
    fresh.undo(late.load_id)
    made = fresh.anonymize("out.csv", k=2, key="key.csv")
    assert by_real_user(tmp_path).keys() == {"'@a", "b"}
    assert {row["item_name"] for row in oracle.read_rows(tmp_path / "out.csv")} == {"'=1+1"}
    assert (len(made["escaped"]), made["relative_recall"]) == (2, None)


@pytest.mark.slow
def test_one_item_makes_no_clusters(fresh):
    fresh.load(oracle.as_table({user: {"x"} for user in range(5)}))
    assert fresh.anonymize("out.csv", generalize="cluster", keep_items=True)["rows"] == 5


@pytest.mark.slow
def test_the_comparison_has_every_mode_and_releases_nothing(warehouse, run, tmp_path):
    printed = run("anonymize", "--compare", "--k", 5, "--out", "page.html")
    page = re.sub("</?span[^>]*>", "", (tmp_path / "page.html").read_text(encoding="utf-8"))
    for mode in (
        "smooth",
        "3 known",
        "2 known",
        "sets: genres",
        "sets: clusters",
        "items and clusters",
    ):
        assert mode in printed
        assert mode in page
    assert "too sparse to learn from" in printed
    assert "--scope liked_artists --k 5 --generalize cluster --keep-items" in page
    assert len(list(tmp_path.iterdir())) == 1
    low, high = warehouse.compare_releases(ks=[10, 3], known=2)["releases"]
    assert low["likes_kept"] > high["likes_kept"]
    assert low.items() <= warehouse.anonymize("out.csv", k=3, known=2).items()


def test_a_comparison_never_ignores_what_it_is_asked(warehouse):
    with pytest.raises(TypeError, match="'k'"):
        warehouse.compare_releases(k=3)
    with pytest.raises(tastedb.UsageError, match="at least one k"):
        warehouse.compare_releases(ks=[])


@pytest.mark.slow
def test_the_legend_lists_an_item_whose_id_is_its_genre(fresh, tmp_path):
    fresh.load(pa.table({"user_id": list("abc"), "item_id": ["pop"] * 3, "genre": ["pop"] * 3}))
    fresh.anonymize("out.csv", k=2, generalize="genre", legend="legend.csv")
    [row] = oracle.read_rows(tmp_path / "legend.csv")
    assert (row["label_id"], row["item_id"], row["min_fans"]) == ("pop", "pop", "2")


@pytest.mark.slow
def test_a_study_sets_the_releases_results_beside_the_originals(warehouse, run):
    made = json.loads(run("anonymize", "--out", "out.csv", "--study", "--format", "json"))
    study = {row["result"]: (row["original"], row["release"]) for row in made["study"]}
    alone = [sum(items <= other for other in HELD.values()) == 1 for items in HELD.values()]
    assert study["identifiable share"] == (pytest.approx(sum(alone) / 250), 0)
    assert study["users"] == (250, made["users_kept"])
    assert study["items in a minimum fingerprint"][1] is None
    assert study["item accuracy of kmedoids"][0] > 0
    assert sum(name.startswith("share of likes for") for name in study) == 5


@pytest.mark.slow
def test_hetrec_keeps_its_worth(fresh, shared):
    fresh.load(shared / "hetrec2011-lastfm-2k" / "user_artists.dat")
    default, smooth = (fresh.anonymize("out.csv", smooth=smooth) for smooth in (False, True))
    two, three = (fresh.anonymize("out.csv", known=known) for known in (2, 3))
    for made, likes in [(default, 0.115), (smooth, 0.27), (two, 0.23), (three, 0.14)]:
        assert made["users_kept"] >= 0.95 * made["users"]
        assert made["likes_kept"] > likes * made["likes"]
        assert made["relative_recall"] > 1.8 * made["popularity_recall"]
    assert smooth["untrue_share"] <= 1 / 3
    assert smooth["relative_recall"] >= default["relative_recall"] + 0.1
    niche = [made["recall_by_third"][0]["relative_recall"] for made in (default, smooth)]
    assert niche[1] >= niche[0] + 0.2
