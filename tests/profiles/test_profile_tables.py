"""The tables in `main` against the oracles, for a crowd of awkward cases."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta

import profile_oracles as oracle
import pytest
from profile_crowd import SECONDS, awkward_crowd, listen, load, rows
from profile_oracles import FEATURES, MUSIC

import tastedb

LISTENS, ZONES = awkward_crowd(120)
TABLES = (
    "listens profiles supports frequent_sequences sequence_thresholds monthly_profiles "
    "monthly_supports yearly_supports discoveries segments segment_curve"
)


def histories(default_zone="UTC"):
    for user, zone in ZONES.items():
        yield user, [heard for heard in LISTENS if heard.user == user], zone or default_zone


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profiles")
    warehouse = tastedb.open(folder / "taste.duckdb")
    load(warehouse, folder, LISTENS, ZONES)
    warehouse.refresh("profiles")
    return warehouse


@pytest.fixture
def copy(built, tmp_path):
    (tmp_path / "copy.duckdb").write_bytes(built.path.read_bytes())
    return tastedb.open(tmp_path / "copy.duckdb")


def indicators(listens, zone):
    total = sum(heard.weight for heard in listens)
    expected = {"listens": total, "hours": total * SECONDS / 3600}
    for feature in FEATURES:
        tally = oracle.counts(listens, zone, feature)
        expected[f"{feature}_entropy"] = oracle.entropy(tally, feature)
        expected[f"top_{feature}"] = oracle.top(tally)
        if feature in MUSIC:
            expected[f"{feature}s"] = len(tally)
    return expected


def supports(listens, zone):
    for feature in FEATURES:
        tally = oracle.counts(listens, zone, feature)
        kept = oracle.representative(tally) if feature in MUSIC else ()
        for value, count in tally.items():
            yield (
                feature,
                value,
                count,
                count / tally.total(),
                value == oracle.top(tally),
                value in kept,
            )


def assert_profiles(warehouse, default_zone="UTC"):
    found = {row["user_id"]: row for row in rows(warehouse, "profiles")}
    assert found.keys() == ZONES.keys()
    for user, listens, zone in histories(default_zone):
        expected = indicators(listens, zone)
        assert {name: found[user][name] for name in expected} == pytest.approx(expected, abs=1e-12)


def assert_sequences(warehouse, minsup, parts, default_zone="UTC"):
    expected = [
        (user, feature, list(pattern), list(pattern), support)
        for user, listens, zone in histories(default_zone)
        for feature in MUSIC
        for pattern, support in oracle.closed_patterns(
            oracle.days(listens, zone, feature), minsup, parts
        ).items()
    ]
    assert len(expected) > 300
    found = warehouse.query("SELECT * EXCLUDE (artists) FROM frequent_sequences")
    assert sorted(found.fetchall()) == sorted(expected)


def test_profiles_match_the_oracle(built):
    assert_profiles(built)


def test_listens_have_their_weekday_and_slot(built):
    found = built.query("SELECT user_id, song_id, weekday, time_slot FROM listens").fetchall()
    assert Counter(found) == Counter(
        (user, heard.song, oracle.weekday(when), oracle.time_slot(when))
        for user, listens, zone in histories()
        for heard in listens
        for when in [oracle.local(heard.at, zone)]
    )


def test_supports_match_the_oracle(built):
    expected = [(user, *row) for user, *history in histories() for row in supports(*history)]
    found = built.query("SELECT * EXCLUDE (value, artist) FROM supports").fetchall()
    assert sorted(found) == sorted(expected)


def test_months_match_the_oracle(built):
    found = {(row["user_id"], row["month"]): row for row in rows(built, "monthly_profiles")}
    expected_supports = []
    for user, listens, zone in histories():
        months = oracle.months(listens, zone)
        for month, heard in months.items():
            before = months.get(oracle.month_before(month), [])
            expected = indicators(heard, zone) | {
                f"{f}_drift": oracle.drift(
                    oracle.counts(heard, zone, f), oracle.counts(before, zone, f)
                )
                for f in FEATURES
            }
            row = found.pop((user, month))
            assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-12)
            expected_supports += [(user, month, *support) for support in supports(heard, zone)]
    assert not found
    monthly = built.query("SELECT * EXCLUDE (value, artist) FROM monthly_supports").fetchall()
    assert sorted(monthly) == sorted(expected_supports)


def test_years_match_the_oracle(built):
    expected = []
    for user, listens, zone in histories():
        years = defaultdict(list)
        for month, heard in oracle.months(listens, zone).items():
            years[month.year] += heard
        expected += [(user, year, *row) for year in years for row in supports(years[year], zone)]
    found = built.query("SELECT * EXCLUDE (value, artist) FROM yearly_supports").fetchall()
    assert sorted(found) == sorted(expected)


def test_discoveries_match_the_oracle(built):
    expected = {}
    for user, listens, zone in histories():
        for feature in MUSIC:
            for value, count in oracle.counts(listens, zone, feature).items():
                stamps = [one.at for one in listens if one.at and getattr(one, feature) == value]
                times = sorted(datetime.fromisoformat(at.isoformat()) for at in stamps) or [None]
                days = sorted(str(oracle.local(at, zone))[:10] for at in stamps) or [None]
                row = times[0], times[-1], days[0], days[-1], count, count * SECONDS / 3600
                expected[user, feature, value] = row
    found = built.query(
        "SELECT * EXCLUDE (value, artist)"
        " REPLACE (first_day::TEXT AS first_day, last_day::TEXT AS last_day) FROM discoveries"
    )
    assert {row[:3]: row[3:] for row in found.fetchall()} == expected


def test_last_listens_keeps_the_latest_of_each_user(built, copy):
    copy.set("last_listens", 12)
    copy.refresh("profiles")
    kept = [(user, oracle.latest(listens, 12), zone) for user, listens, zone in histories()]
    expected = [(user, *row) for user, *history in kept for row in supports(*history)]
    found = copy.query("SELECT * EXCLUDE (value, artist) FROM supports").fetchall()
    assert sorted(found) == sorted(expected)
    assert {row["listens"] for row in rows(copy, "profiles")} > {5, 12}
    for user, feature, pattern, _, support, _ in copy.query("FROM frequent_sequences").fetchall():
        [days] = [oracle.days(listens, zone, feature) for u, listens, zone in kept if u == user]
        assert sum(tuple(pattern) in oracle.subsequences(day) for day in days) >= support
    assert rows(copy, "discoveries") == rows(built, "discoveries")


def test_a_sequence_names_the_artists_of_its_songs(built):
    found = built.query("SELECT feature, value_ids, artists FROM frequent_sequences").fetchall()
    artist_of = {value: one.artist for one in LISTENS for value in (one.song, one.album)}
    assert {feature for feature, *_ in found} == set(MUSIC)
    assert [artists for *_, artists in found] == [[*map(artist_of.get, i)] for _, i, _ in found]


def test_contiguous_sequences_match_brute_force(built):
    assert_sequences(built, 3, oracle.runs)


def test_changed_settings_need_no_reload(copy, monkeypatch):
    monkeypatch.setattr("tastedb.profiles.batches.BATCH", {"gapped": 700})
    for key, value in {"sequence_mode": "gapped", "minsup": 2, "timezone": "Asia/Tokyo"}.items():
        copy.set(key, value)
    copy.refresh("profiles")
    assert_profiles(copy, "Asia/Tokyo")
    assert_sequences(copy, 2, oracle.subsequences, "Asia/Tokyo")
    assert copy.query("SELECT DISTINCT minsup, is_raised FROM sequence_thresholds").fetchall() == [
        (2, False)
    ]


@pytest.mark.slow
def test_loading_by_parts_on_one_thread_gives_the_same_tables(built, warehouse, tmp_path):
    def is_late(heard):
        return heard.user == "u1" or (heard.user < "u2" and heard.song > "s2")

    warehouse.set("threads", 1)
    load(warehouse, tmp_path, [heard for heard in LISTENS[::-1] if not is_late(heard)], ZONES)
    warehouse.refresh("profiles")
    load(warehouse, tmp_path, late := list(filter(is_late, LISTENS)), ZONES)
    rebuilt = {outcome.step: outcome.users for outcome in warehouse.refresh("profiles").built}
    assert rebuilt["profiles"] == rebuilt["periods"] == len({heard.user for heard in late})
    for table in TABLES.split():
        assert rows(warehouse, table) == rows(built, table), table


def test_a_user_is_in_the_segment_with_the_nearest_centroid(built):
    columns = [f"{feature}_entropy" for feature in FEATURES]
    segments, members = rows(built, "segments"), defaultdict(list)
    for user in rows(built, "profiles"):
        members[user["segment"]].append(user)
        errors = [
            sum((user[c] - centroid[c]) ** 2 for c in columns if None not in (user[c], centroid[c]))
            for centroid in segments
        ]
        assert errors[user["segment"] - 1] == min(errors)
    for centroid in segments:
        assert centroid["users"] == len(members[centroid["segment"]])
        for column in columns:
            known = [
                user[column] for user in members[centroid["segment"]] if user[column] is not None
            ]
            assert centroid[column] == pytest.approx(sum(known) / len(known))
    sizes = [centroid["users"] for centroid in segments]
    assert sizes == sorted(sizes, reverse=True)
    assert sum(sizes) == len(ZONES)


def test_the_number_of_segments_is_the_knee_unless_it_is_set(built, copy):
    ks, sse, is_chosen = zip(*built.query("FROM segment_curve ORDER BY k").fetchall(), strict=True)
    assert list(ks) == list(range(2, 31))
    assert list(sse) == sorted(sse, reverse=True)
    below_chord = [sse[0] + (sse[-1] - sse[0]) * x / 28 - y for x, y in enumerate(sse)]
    assert is_chosen.index(True) == below_chord.index(max(below_chord))
    assert len(rows(built, "segments")) == ks[is_chosen.index(True)]

    copy.set("segments", 3)
    assert [outcome.step for outcome in copy.refresh("profiles").built] == ["segments"]
    assert len(rows(copy, "segments")) == 3


@pytest.mark.slow
def test_streamed_windows_end_with_as_of(warehouse, tmp_path):
    ages = [0, 1, 6, 7, 29, 30, 364, 365]
    stamps = [datetime(2020, 6, 1, 0, 0, 1) - timedelta(days=age) for age in ages]
    load(warehouse, tmp_path, [listen("u", at, 4 * n) for n, at in enumerate([*stamps, None])])

    def held():
        warehouse.refresh("unique")
        sql = "SELECT scope[10:], list_sort(list(item_id[2:]::INT)) FROM item_popularity GROUP BY 1"
        return dict(warehouse.query(sql).fetchall())

    ever = {"artists": list(range(9)), "songs": list(range(0, 36, 4))}
    windows = {"artists_day": [0], "artists_week": [0, 1, 2], "artists_month": [0, 1, 2, 3, 4]}
    assert held() == ever | windows | {"artists_year": [0, 1, 2, 3, 4, 5, 6]}
    warehouse.set("as_of", date(2020, 5, 30))
    windows = {"artists_week": [2, 3], "artists_month": [2, 3, 4, 5]}
    assert held() == ever | windows | {"artists_year": [2, 3, 4, 5, 6, 7]}


def test_plays_stay_whole_between_an_undo_and_the_next_refresh(copy):
    before = rows(copy, "plays")
    copy.undo(1)
    assert before and rows(copy, "plays") == before
    copy.refresh("profiles")
    assert rows(copy, "plays") == []
