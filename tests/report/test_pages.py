import html
import json
import re
import stat
from collections import Counter

import pytest
from plotly.graph_objects import Figure
from report_crowd import LIKES, MARKUP, ME, SECRET, SECRET_GENRE

from tastedb.domain.methods import REPRESENTATIVE_METHODS, UNIQUE_METHODS
from tastedb.present import numbers
from tastedb.present.html import blocks, page
from tastedb.present.html.listener import overview
from tastedb.recommend.subject import Subject

FIGURE = re.compile(r"data-figure='([^']*)'")


def words_of(path):
    """What a reader could find in a page, charts included."""
    text = re.sub(r"<(script|style).*?</\1>", "", path.read_text(encoding="utf-8"), flags=re.S)
    figures = [json.dumps(json.loads(f), ensure_ascii=False) for f in FIGURE.findall(text)]
    return html.unescape(" ".join([*re.sub(r"<[^>]*>", " ", text).split(), *figures]))


@pytest.mark.slow
def test_the_crowd_page_opens_with_the_answers(pages):
    sets = [set(items) for items in LIKES.values()]
    identifiable = sum(sum(own <= other for other in sets) == 1 for own in sets)
    opening = words_of(pages["crowd"]).partition("A unique fingerprint is")[0]
    assert f"{identifiable} of 42 users can be singled out" in opening
    assert "By how few items?" in opening and "Are those items representative?" in opening
    assert "58% of 871,248 users" in opening


@pytest.mark.slow
def test_the_crowd_page_draws_every_study_and_the_audit(scenes, pages):
    from tastedb.pipeline.graph import graph

    text = words_of(pages["crowd"])
    studies = {m.name.removeprefix("main.") for m in graph().public_models if m.family == "studies"}
    for table in studies | {"segments", "audit_exposure", "audit_linkage"}:
        assert table in text
    assert "no finding that the data is anonymous" in text


@pytest.mark.slow
def test_the_crowd_page_gives_nobody_away(scenes, pages):
    assert scenes.show(ME)["unique"]["liked_artists"]["minimum_size"] == 1
    text = words_of(pages["crowd"])
    assert MARKUP in text
    for secret in ("person-", SECRET, SECRET_GENRE, str(scenes.path.parent)):
        assert secret not in text


def test_a_users_page_has_their_own_figures(scenes):
    with scenes.store.read() as db:
        sections = overview.page(Subject(db, ME)).sections
    cards = {
        card.title: card
        for section in sections
        for card in [*section.cards, *next(iter(section.tabs.values()), [])]
    }
    assert [row[0].text for row in cards["What singles them out"].body.rows] == [SECRET]
    [tabs] = [section.tabs for section in sections if section.title == "Fingerprints"]
    for kind, methods in {
        "unique": UNIQUE_METHODS,
        "representative": REPRESENTATIVE_METHODS,
    }.items():
        listed = [name.text for name, _ in cards[f"Every method's {kind} fingerprint"].body.rows]
        assert listed == [m.title for m in methods if not getattr(m, "is_control", False)]
    [(song, _)] = tabs["Streamed songs"][0].body.rows
    songs = {"Zero": MARKUP, "Another": "Band 0", "Binge": "Band 1", "Coffee": "Band 2"}
    assert song.detail == songs.get(song.text, "Band 3")
    # Of 10, 5, 4, 3 and 1 listens, the knee is at 5.
    assert cards["Representative artists"].caption.startswith("Their top 1 of 5 artists, with 43%")
    assert cards["Top artists"].body.rows[0][0].text == "Band 1"
    week = {row[0]: row[1:] for row in cards["Their week"].body.numbers.rows}
    assert week["18–22"] == ["0", "0", "0", "1", "19", "0", "0"]
    assert week["8–12"] == ["0", "0", "0", "0", "0", "0", "3"]
    [(chain, days)] = cards["Frequent sequences of songs"].body.rows
    assert (chain.text, days) == (f"Zero by {MARKUP} → Another by Band 0", "4")
    assert [row[1] for row in cards["Listens"].body.numbers.rows] == ["1", "21", "1"]

    mine = set(LIKES[ME])
    others = [set(items) for user, items in LIKES.items() if user != ME]
    similar = [other for other in others if len(mine & other) / len(mine | other) >= 0.1]
    bands = Counter(min(50, 20 * len(mine & o) // len(mine | o) * 5) for o in similar)
    charted = cards[f"{len(similar)} similar listeners"].body.numbers.rows[2:]
    assert {row[0]: row[1] for row in charted if row[1] != "0"} == {
        f"{band}%": str(users) for band, users in bands.items()
    }
    shared = {name.text: bar.label for name, bar in cards["What they have in common"].body.rows}
    assert shared == {a: str(sum(a in other for other in similar)) for a in mine - {SECRET}}

    counts = [
        n
        for (n,) in scenes.query("SELECT listens FROM profiles WHERE user_id != ?", [ME]).fetchall()
    ]
    below = sum((n < 23) + (n == 23) / 2 for n in counts) / len(counts)
    percentiles = {row[0]: row[-1].length for row in cards["Percentiles"].body.rows}
    assert "equals counted as half" in cards["Percentiles"].caption
    assert percentiles["Listens"] == pytest.approx(below)
    assert (
        percentiles["Liked artists"] == pytest.approx(1 / 41) and "Time slot entropy" in percentiles
    )


def test_names_stay_text_and_nobody_else_is_named(scenes, tmp_path):
    path = scenes.report(tmp_path / "me.html", user=ME, refresh=False)
    assert MARKUP in words_of(path) and MARKUP not in path.read_text("utf-8")
    assert set(re.findall(r"person-\w+", words_of(path))) == {"person-me"}


def test_a_backtick_in_a_name_is_not_taken_for_code():
    answer = blocks.Answer("Who?", "1", "Guns N` Roses. ", advice="Run `this`.")
    text = page.render(blocks.Page("", "", [], [answer]))
    assert "Guns N` Roses. Run <code>this</code>." in text


@pytest.mark.slow
def test_figures_are_valid_plotly(pages):
    for path in pages.values():
        figures = FIGURE.findall(path.read_text(encoding="utf-8"))
        kinds = {(f["data"][0]["type"], *f["layout"]): f for f in map(json.loads, figures)}
        assert all(Figure(figure).data for figure in kinds.values())


@pytest.mark.slow
def test_a_page_is_small_and_for_its_owner_alone(pages):
    for path in pages.values():
        assert path.stat().st_size < 5e6 and stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_page_replaces_neither_the_warehouse_nor_other_data(run, warehouse, tmp_path):
    (likes := tmp_path / "likes.csv").write_text("user,artist\n1,a\n")
    run("load", likes)
    before = warehouse.path.read_bytes()
    (link := tmp_path / "link.html").symlink_to(warehouse.path)
    for out in (warehouse.path, link):
        assert "is the warehouse itself" in run("report", "--out", out, status=2)
    for out in (likes, f"{warehouse.path}.wal", tmp_path):
        assert "ends in .html" in run("report", "--out", out, status=2)
    assert "no user '2'" in run("report", "--user", 2, "--out", tmp_path / "a.html", status=1)
    assert "cannot be written" in run("report", "--no-refresh", "-o", likes / "a.html", status=1)
    assert warehouse.path.read_bytes() == before and likes.read_text() == "user,artist\n1,a\n"


@pytest.mark.slow
def test_sections_without_data_say_what_to_load(run, tmp_path, caplog):
    (plays := tmp_path / "plays.csv").write_text("time,artist,song\n2024-01-05 19:00,Solo,One\n")
    run("load", plays, "--user", "only")
    run("report", "--out", out := tmp_path / "page.html", "--no-refresh")
    assert "Behind the loaded facts" in words_of(out)
    run("report", "--out", out)
    assert "at least five people. tastedb load FILE" in (text := words_of(out))
    assert "Solo" not in text and "Behind" not in text
    run("report", "--out", out, "--user", "only")
    assert "Most played artist Solo" in (text := words_of(out))
    assert "This needs other users. Load their likes" in text and "name no genres" in text
    assert "nothing new to recommend" in run("recommend", "only") and not caplog.text
    run("set", "minsup", 2)
    assert "Solo" in run("recommend", "only", "--playlist")
    assert "Behind the loaded facts: profiles" in caplog.text


@pytest.mark.slow
def test_a_page_is_drawn_from_any_listens_and_its_advice_works(run, warehouse, tmp_path):
    def load(name, text, *options):
        (path := tmp_path / f"{name}.csv").write_text(text)
        run("load", path, *options)

    def page_of(user, *options):
        run("report", "--user", user, "--out", tmp_path / "page.html", *options)
        return words_of(tmp_path / "page.html")

    load("counts", "user,artist,plays\ncounts,Low,700\ncounts,Can,300\n", "--as", "listens")
    load("dates", "user,time,artist,song\ndates,2024-01-05,Low,A\ndates,2024-02-02,Can,B\n")
    load("times", "user,time,artist,song\nu,2024-01-05 23:30,Low,A\nv,2024-01-05 23:30,Low,A\n")
    assert "Behind the loaded facts" in page_of("u", "--no-refresh")
    assert "Low 700 listens, 70% of all" in page_of("counts")
    assert "Busiest weekday Fridays" in (text := page_of("dates")) and "no time of day" in text
    for advice in ("--scope streamed_songs", "--as users", "columns artist, song and album"):
        assert advice in page_of("u")

    run("refresh", "--scope", "streamed_songs")
    load("zones", "user_id,timezone\nu,Asia/Tokyo\n", "--as", "users")
    load("albums", "artist,song,album\nLow,A,Hey\n", "--as", "items")
    text = page_of("u")
    assert "--scope streamed_songs" not in text and "name no albums" not in text
    assert "Busiest weekday Saturdays" in text

    run("set", "last_listens", 10)
    assert "Behind the loaded facts" in page_of("counts", "--no-refresh")
    assert "10 listens. These are only their latest" in page_of("counts")
    run("set", "last_listens", "all")


def test_a_user_without_listens_is_told_what_to_load(scenes, tmp_path):
    text = words_of(scenes.report(tmp_path / "new.html", user="person-new", refresh=False))
    assert "Nothing does. All of their liked artists are also held by" in text
    assert "This needs listens with their times" in text


def test_rounding_never_says_none_or_all():
    shares = (0, 0.0004, 0.004, 0.5, 0.996, 0.9996, 1)
    spelled = ["0%", "<0.1%", "0.4%", "50%", "99.6%", ">99.9%", "100%"]
    assert list(map(numbers.percent, shares)) == spelled
