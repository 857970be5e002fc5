"""Each headline against its table and against the raw rows, on crowds with odd shapes."""

import random
import re
import shlex
import shutil
from collections import Counter
from datetime import datetime, timedelta

import pyarrow as pa
import pytest

import tastedb
from tastedb.present.html.crowd import overview as crowd
from tastedb.present.html.crowd.representative import verdict
from tastedb.present.html.listener import overview as listener
from tastedb.present.numbers import percent
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import records

draw = random.Random(0)
USERS = [f"u{n:02}" for n in range(30)]
COLLECTIONS = {
    # Nearly everyone has the largest size, and one user has nothing in common with anyone.
    "artist": {u: {f"a{a}" for a in draw.sample(range(70), 50)} for u in USERS[3:]}
    | {"u00": {"rare"}, "u01": {f"a{a}" for a in range(48)}, "u02": {"a1"}},
    "album": {u: {"same", "again"} for u in USERS},
    "song": {u: {f"s{n}"} for n, u in enumerate(USERS)} | {"u29": {f"s{n}" for n in range(30)}},
    "item": {u: {f"{u}x", f"{u}y"} for u in USERS[:6]},
}
COUNTRIES = dict.fromkeys(USERS, "Peru") | dict.fromkeys(USERS[:8], "Chad") | {"u29": "Nauru"}
MONDAY = datetime(2020, 12, 7)


def plays():
    """Saturday is u05's quietest day, but has the fullest cell of their week."""
    for week in range(0, 170, 4):
        monday = MONDAY + timedelta(weeks=week)
        for day in range(7):
            hours = [19, 20] if day == 5 else [9, 13, 16, *([3] if day == 2 else [])]
            for hour in hours:
                artist = "1" if hour < 16 else "2" if monday.year < 2023 else "3"
                length = 1_800_000 if hour == 9 else None
                yield "u05", monday + timedelta(day, hours=hour), artist, length
    for day in range(2):
        yield "u06", MONDAY + timedelta(day, hours=9), str(day + 1), None


PLAYS = [play for play in plays() if play[0] == "u05"]
ARTISTS = {"1": "Nirvana", "2": "Nirvana", "3": "Low"}


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    warehouse = tastedb.open(tmp_path_factory.mktemp("odd") / "taste.duckdb")
    likes = [
        pa.Table.from_pylist([{"user_id": u, f"{level}_id": i} for u in held for i in held[u]])
        for level, held in COLLECTIONS.items()
    ]
    listens = [
        {"user_id": user, "time": time, "artist_id": artist, "artist": ARTISTS[artist]}
        | {"song": "Intro", "song_id": f"intro{artist}", "ms_played": length}
        for user, time, artist, length in plays()
    ]
    warehouse.load(*likes, pa.Table.from_pylist(listens))
    countries = pa.table({"user_id": list(COUNTRIES), "country": list(COUNTRIES.values())})
    warehouse.load(countries, kind="users", attributes=["country"])
    warehouse.refresh(["representative", "profiles", "studies"], ["liked_artists", "liked_items"])
    warehouse.refresh("audit", [f"liked_{level}s" for level in COLLECTIONS])
    return warehouse


@pytest.fixture(scope="module")
def page(odd):
    with odd.store.read() as db:
        return crowd.page(db, [])


def page_of(warehouse, user):
    with warehouse.store.read() as db:
        return listener.page(Subject(db, user))


@pytest.fixture(scope="module")
def history(odd):
    return page_of(odd, "u05")


def answers(page, scope=""):
    return {answer.question: answer for answer in page.answers if answer.scope == scope}


def cards(page, scope="", tab=None):
    found = [card for part in page.sections for card in [*part.cards, *part.tabs.get(tab, [])]]
    return {card.title: card for card in found if card.scope == scope}


def rows(warehouse, sql):
    with warehouse.store.read() as db:
        return records(db, sql)


@pytest.mark.parametrize("level", COLLECTIONS)
def test_each_scope_has_its_own_headlines(odd, page, level):
    scope, held = f"liked_{level}s", COLLECTIONS[level].values()
    shown = answers(page, scope)
    alone = sum(sum(own <= other for other in held) == 1 for own in held)
    assert shown["How many are identifiable?"].figure == percent(alone / len(held))
    assert shown["How many are identifiable?"].words.startswith(f"{alone} of {len(held)} users")
    countries = [(frozenset(own), COUNTRIES[user]) for user, own in COLLECTIONS[level].items()]
    exposed = sum(twins == 1 for twins in Counter(countries).values())
    assert shown["How many are exposed?"].figure == percent(exposed / len(held))
    found = rows(odd, f"FROM identifiability WHERE scope = '{scope}' AND is_identifiable")
    if not alone:
        assert "By how few items?" not in shown
        return
    smallest, greedy, chance = (
        f"{sum(row[f'{method}_size'] for row in found) / alone:.1f}"
        for method in ("minimum", "greedy", "random")
    )
    by_one = percent(sum(row["minimum_size"] == 1 for row in found) / alone)
    assert shown["By how few items?"].figure == f"{smallest} {level}s"
    assert re.findall(r"\d+%|\d+\.\d", shown["By how few items?"].words) == [by_one, greedy, chance]


def test_the_third_headline_comes_from_hidden_likes(odd, page):
    question = "Are those items representative?"
    found = rows(odd, "FROM representative_held_out WHERE scope = 'liked_artists'")
    found = {row["method"]: row for row in found}
    answer = answers(page, "liked_artists")[question]
    assert re.findall(r"[\d.]+%", answer.words) == [
        percent(found[method]["recall"], 1) for method in ("unique", "random", "predictive")
    ]
    assert answer.figure == verdict(found["unique"], found["predictive"])[0]
    assert "embeddings differ" in answer.paper
    assert "Too few users" in answers(page, "liked_items")[question].advice
    assert "--scope liked_songs`" in answers(page, "liked_songs")[question].advice


@pytest.mark.parametrize(
    ("unique", "best", "expected"),
    [
        (-0.02, 0.005, "No"),
        (0.009, 0.1, "No"),
        (0.009, 0.009, "Not known"),
        (0.05, 0.1, "Partly"),
        (0.095, 0.1, "Yes"),
    ],
)
def test_matching_random_picks_is_not_being_representative(unique, best, expected):
    found = ({"gain_over_random": gain, "gain_margin": 0.01} for gain in (unique, best))
    assert verdict(*found)[0] == expected


def test_a_figure_over_fewer_users_says_so_and_the_usual_size_is_charted(page):
    shown = cards(page, "liked_artists")
    assert (
        "Of the 28 users" in shown["Does a representative fingerprint single people out?"].caption
    )
    assert shown["Artists per user"].body.numbers.rows[-1] == ["50", "90%"]
    assert "most common size is 50 artists, for 90%" in shown["Artists per user"].caption


def test_cohorts_are_named_only_with_five_users(page):
    held = COLLECTIONS["artist"]
    shown = {row[0].text: row[1:4] for row in cards(page, "liked_artists")["By country"].body.rows}
    assert list(shown) == ["Peru", "Chad"]
    for country, (users, _, within) in shown.items():
        cohort = [held[user] for user in USERS if COUNTRIES[user] == country]
        alone = sum(sum(own <= other for other in cohort) == 1 for own in cohort)
        assert (users, within) == (str(len(cohort)), percent(alone / len(cohort)))


def test_every_named_table_exists_and_every_suggested_command_parses(odd, page, history):
    from tastedb.cli import main

    parts = [*page.sections, *history.sections]
    every = [card for part in parts for tab in (part.cards, *part.tabs.values()) for card in tab]
    named = {name for card in every if card.source for name in card.source.split(", ")}
    assert named <= set(odd.tables())
    words = [part.intro for part in parts] + [card.caption for card in every]
    commands = set(re.findall(r"`tastedb (\w+)([^`]*)`", " ".join(words)))
    assert ("refresh", " --scope liked_songs") in commands
    for name, arguments in commands:
        main.commands[name].make_context(name, shlex.split(arguments), **main.context_settings)


def test_the_busiest_weekday_is_the_one_with_most_listens(odd, history):
    wednesdays = sum(time.weekday() == 2 for _, time, _, _ in PLAYS)
    answer = answers(history)["Busiest weekday"]
    assert answer.figure == "Wednesdays"
    assert answer.words.startswith(percent(wednesdays / len(PLAYS)))
    assert rows(odd, "FROM profiles WHERE user_id = 'u05'")[0]["top_weekday"] == "wed"
    tied = answers(page_of(odd, "u06"))
    assert tied["Busiest weekday"].figure == "Mondays and Tuesdays"
    assert "Tied with Nirvana (id 2)." in tied["Most played artist"].words
    assert "Time listened" not in tied


def test_hours_say_which_listens_they_count_and_namesakes_are_told_apart(history):
    timed = sum(length is not None for *_, length in PLAYS)
    shown = answers(history)
    assert shown["Time listened"].figure == f"{timed / 2:.0f} hours"
    assert percent(timed / len(PLAYS)) in shown["Time listened"].words
    assert shown["Most played artist"].figure == "Nirvana (id 1)"
    assert "tastedb set timezone" in next(s.intro for s in history.sections if s.title == "Habits")


@pytest.mark.parametrize("year", [None, 2020, 2022, 2023])
def test_each_year_has_its_favourites_with_their_dates(history, year):
    shown = cards(history, tab=str(year or "All time"))
    own = [play for play in PLAYS if year in (None, play[1].year)]
    expected = []
    for artist, listens in Counter(artist for _, _, artist, _ in own).most_common():
        first, *_, last = (f"{t.day} {t:%b %Y}" for _, t, a, _ in PLAYS if a == artist)
        name = "Low" if artist == "3" else f"Nirvana (id {artist})"
        expected.append((name, f"First {first}, last {last}", str(listens)))
    assert [(n.text, n.note, bar.label) for n, bar in shown["Top artists"].body.rows] == expected
    tiles = {t.label: t.text for t in shown[f"{year or 'All time'} in numbers"].body.rows}
    days = Counter(time.date() for _, time, _, _ in own)
    assert (tiles["Listens"], tiles["Days with listens"]) == (str(len(own)), str(len(days)))
    assert (tiles["Longest daily streak"], tiles["Most in a day"]) == ("7 days", "4")
    assert (f"Artists first heard in {year}" in shown) == (year == 2023)


def test_every_month_has_its_top_artist(history):
    card = cards(history)["Each month's top artist"]
    months = dict.fromkeys(f"{time:%b %Y}" for _, time, _, _ in reversed(PLAYS))
    assert [tile.label for tile in [*card.body.rows, *card.rest.rows]] == list(months)


@pytest.mark.slow
def test_the_whole_page_is_drawn_for_odd_crowds_and_a_scope_of_ones_own(odd, warehouse, run):
    warehouse.path.parent.mkdir()
    shutil.copy(odd.path, warehouse.path)
    query = "SELECT user_id, 'initial' AS level, item_id[2] AS item_id FROM likes"
    run("define", "scope", "letters", query)
    run("report", "--out", out := warehouse.path.with_name("page.html"))
    assert "nobody else holds all of their initials" in (text := out.read_text("utf-8"))
    assert '<option value="letters">' in text and "Not built" not in text and "Nauru" not in text
    run("report", "--out", out, "--user", "u05")
    assert 'data-tab="Initials in letters"' in out.read_text("utf-8")


@pytest.mark.slow
def test_history_appears_with_the_second_refresh_that_changes_something(warehouse):
    def history():
        warehouse.refresh("unique")
        with warehouse.store.read() as db:
            return cards(crowd.page(db, []), "liked_artists").get("The latest refreshes")

    warehouse.load(pa.table({"user_id": list("abcde"), "artist": list("vwxyz")}))
    assert history() is None
    warehouse.set("bins", 3)
    warehouse.load(pa.table({"user_id": ["f"], "artist": ["z"]}))
    assert [(name.note, *figures) for name, *figures in history().body.rows] == [
        ("bins = 3", "6", "5", "67%"),
        ("", "5", "5", "100%"),
    ]
