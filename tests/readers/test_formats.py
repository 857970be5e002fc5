"""A made-up file in each service's layout."""

import json
from pathlib import Path

import pyarrow as pa
import pytest
from service_records import (
    APPLE,
    ARCHIVED,
    BRAINZ,
    DEEZER,
    EPOCH,
    ROCKBOX,
    SPOTIFY,
    TIME,
    TRACK,
    watched,
)

from tastedb.ingest.readers.batch import FIELDS
from tastedb.warehouse.scripts import SQL

# Each is one play of "One" by Radio, which started at TIME.
PLAYS = [
    ("spotify_extended", [SPOTIFY]),
    ("spotify_extended", ",".join(SPOTIFY) + "\n" + ",".join(map(str, SPOTIFY.values()))),
    (
        "spotify_account",
        [
            {
                "endTime": "2021-03-04 10:01",
                "artistName": "Radio",
                "trackName": "One",
                "msPlayed": 60_000,
            }
        ],
    ),
    ("lastfm_api", {"recenttracks": {"track": [TRACK]}}),
    ("lastfm_api", {"recenttracks": {"track": TRACK | {"artist": {"name": "Radio"}}}}),
    ("lastfm_api", [{"track": []}, {"track": TRACK}]),
    ("lastfm_api", [TRACK]),
    ("lastfm_archive", ARCHIVED),
    (
        "lastfm_archive",
        f'"ISO time"\t"unixtime"\t"track name"\t"artist name"\n""\t"{EPOCH}"\t"One"\t"Radio"',
    ),
    ("lastfm_benjaminbenben", "Radio,First,One,04 Mar 2021 10:00\n"),
    ("lastfm_benjaminbenben", "Artist,Album,Title,Date\nRadio,First,One,04 Mar 2021 10:00\n"),
    (
        "lastfm_ghan",
        f'uts,utc_time,artist,artist_mbid,album,track\n"{EPOCH}","","Radio","x","","One"',
    ),
    ("lastfm_stats", f'Artist;Album;AlbumId;Track;Date#ann\n"Radio";"";"x";"One";"{EPOCH}000"'),
    (
        "lastfm_stats",
        {
            "username": "ann",
            "scrobbles": [{"track": "One", "artist": "Radio", "date": EPOCH * 1000}],
        },
    ),
    ("listenbrainz", {"listened_at": EPOCH, "track_metadata": BRAINZ}),
    ("listenbrainz", {"payload": {"listens": [{"listened_at": EPOCH, "track_metadata": BRAINZ}]}}),
    ("apple_music", APPLE + "Radio,192.0.2.1,One,Song,,2021-03-04T10:00:00.000Z,,186000.0\n\n"),
    ("youtube_music", [watched("Watched One")]),
    (
        "maloja",
        {"scrobbles": [{"time": EPOCH, "track": {"artists": ["Radio", "Guest"], "title": "One"}}]},
    ),
    (
        "rockbox",
        f"#AUDIOSCROBBLER/1.1\n#TZ/UTC\n#ARTIST\t#ALBUM\t#TITLE\t#N\t#L\t#RATING\t#T\t#ID\n{ROCKBOX}\t\n",
    ),
    ("librefm", f"+ACM- Export,,,\nArtist,Track,Album,Time\nRadio,One,,{EPOCH}\n"),
    (
        "tidal",
        "artist_name,track_title,entry_date,stream_duration_ms,ip_address,album_id,album_title\n"
        "Radio,One,2021-03-04T10:01:00.000Z,60000.0,192.0.2.1,7,null\n",
    ),
    ("pano", {"timeHuman": "11:00 CET", "timeMs": EPOCH * 1000, "artist": "Radio", "track": "One"}),
]


@pytest.mark.parametrize(("format", "content"), PLAYS, ids=[format for format, _ in PLAYS])
def test_a_play_is_found_by_content_and_holds_only_music(read_all, write, format, content):
    result = read_all(write(content, "export"), timezone="Asia/Tokyo")
    assert result.formats == [(format, "listens")]
    assert result.of("artist song time set_aside") == [("Radio", "One", TIME, None)]
    names = {field for field in FIELDS if not field.endswith("_id")}
    marks = {
        "has_time_of_day",
        "is_private",
        "is_skipped",
        "set_aside",
        "row_number",
        "former_time",
    }
    assert set(result.batches[0].columns) <= names | marks


def test_spotify_sets_aside_talk_and_takes_new_or_late_fields(read_all, write):
    talk = SPOTIFY | {"master_metadata_track_name": None}
    late = [SPOTIFY | {"incognito_mode": True, "new": {"a": [1]}}, talk | {"audiobook_title": "B"}]
    result = read_all(write([talk | {"episode_name": "E"}] * 3000 + late))
    found = result.of("is_private set_aside")[-3:]
    assert found == [(False, "podcast"), (True, None), (False, "audiobook")]
    podcast = [{"endTime": "2021-03-04 10:01", "podcastName": "Talk", "msPlayed": 1}]
    assert read_all(write(podcast)).of("set_aside") == ["podcast"]


@pytest.mark.parametrize("column", ["user_id", "listener", "Participant ID"])
def test_exports_joined_with_a_user_column_keep_their_users(read_all, write, column):
    joined = [SPOTIFY | {column: user} for user in ("ann", "bo")]
    assert read_all(write(joined)).of("user_id") == ["ann", "bo"]


def test_spotify_library(read_all, write):
    library = {
        "tracks": [{"artist": "Radio", "album": "First", "track": "One"}],
        "albums": [],
        "bannedArtists": [{"name": "Noise"}],
        "artists": [{"name": "Stereo"}],
    }
    result = read_all(write(library))
    assert result.formats == [("spotify_library", "likes")] * 3
    assert result.of("artist song") == [("Radio", "One"), ("Stereo", None)]


def test_lastfm_now_playing_is_not_a_play(read_all, write):
    playing = {"name": "Two", "artist": {"#text": "Radio"}, "@attr": {"nowplaying": "true"}}
    page = {"recenttracks": {"track": [playing, TRACK]}}
    for content in page, "Radio,Time,Time,\nRadio,First,One,04 Mar 2021 10:00\n":
        assert read_all(write(content)).of("set_aside") == ["now playing", None]


def test_lastfm_likes_and_pages_without_data(read_all, write):
    loved = {"lovedtracks": {"track": [TRACK | {"artist": {"name": "Radio"}}]}}
    assert read_all(write(loved)).formats == [("lastfm_api", "likes")]
    assert read_all(write(ARCHIVED, "loved.json")).formats == [("lastfm_archive", "likes")]
    assert read_all(write(ARCHIVED), kind="likes").formats == [("lastfm_archive", "likes")]
    assert read_all(write({"recenttracks": {"total": "0"}})).of("song") == []
    for path in write(ARCHIVED, "banned.json"), write({"error": 6, "message": "No such user"}):
        assert [passed.source for passed in read_all(path).passed_over] == [str(path)]


def test_as_picks_among_the_files_of_an_export(read_all, write):
    write(ARCHIVED, "loved.json")
    result = read_all(write(ARCHIVED, "scrobbles.json").parent, kind="listens")
    assert result.formats == [("lastfm_archive", "listens")]
    assert [passed.reason for passed in result.passed_over] == ["it holds likes, not listens"]


def test_listenbrainz_takes_the_first_listed_artist(read_all, write):
    credit = BRAINZ | {"artist_name": "Radio, Guest"}
    mapped = credit | {"mbid_mapping": {"artists": [{"artist_credit_name": "Mapped"}]}}
    listed = mapped | {"additional_info": {"artist_names": ["Listed", "Guest"]}}
    lines = (
        json.dumps({"listened_at": EPOCH, "track_metadata": m}) for m in (credit, mapped, listed)
    )
    assert read_all(write("\n".join(lines))).of("artist") == ["Radio, Guest", "Mapped", "Listed"]


def test_data_sets_keep_their_users(read_all, write):
    names = {"artist_name": ["Radio"], "recording_name": ["One"], "recording_msid": ["x"]}
    dump = pa.table({"user_id": [7], "listened_at": pa.array([EPOCH], pa.timestamp("s"))} | names)
    assert read_all(dump, timezone="Asia/Tokyo").of("user_id song time") == [(7, "One", TIME)]
    result = read_all(write('user_000007\t2021-03-04T10:00:00Z\ta1\tRadio\t\tOne 12"\n'))
    assert result.of("user_id artist_id song time") == [("user_000007", "a1", 'One 12"', TIME)]


def test_apple_events_that_are_not_plays(read_all, write):
    events = {
        "Song,PAUSED,2021-03-04T10:00:00Z,PLAY_END,5": None,
        "Song,,2021-03-04T10:00:00Z,PLAY_START,": "not the end of a play",
        "Music Video,,2021-03-04T10:00:00Z,PLAY_END,5": "video",
        ",,2021-03-04T10:00:00Z,PLAY_END,5": "not a song",
        "Song,SCRUB_END,2021-03-04T10:00:00Z,PLAY_END,5": "a jump within a song",
        "Song,,,PLAY_END,-5": "no start",
    }
    text = APPLE + "".join(f"Radio,192.0.2.1,One,{event}\n" for event in events)
    assert read_all(write(text)).of("set_aside") == list(events.values())


def test_deezer(read_all, workbook):
    history = [
        DEEZER,
        ["One", "Radio", "None", "192.0.2.1", "60", "2021-03-04 10:01:00"],
        ["One", "Radio", "None", "192.0.2.1", "20", "2021-03-04 10:01:00"],
        ["Two", "Radio", "First", "192.0.2.1", "-1", TIME],
    ]
    sheets = {
        "1_creationData": [["User id", "Email address"], ["1", "ann@example.com"]],
        "4_favoriteArtist": [["Artist", "Link"], ["Stereo", "x"]],
        "5_favoriteAlbum": [["Album Title", "Artist"], ["First", "Radio"]],
        "8_favoriteSong": [["Song Title", "Artists"], ["One", "Radio, Guest"]],
        "10_listeningHistory": history,
        "11_playlistCreated": [["Playlist Title", "Song Title", "Artists"], ["Mix", "Six", "X"]],
    }
    result = read_all(workbook(**sheets))
    assert result.formats == [("deezer", "likes")] * 3 + [("deezer", "listens")]
    assert result.of("artist")[:3] == ["Stereo", "Radio", "Radio, Guest"]
    assert set(result.of("song album time ms_played")[3:]) == {
        ("One", None, TIME, 60_000),
        ("One", None, TIME, 20_000),
        ("Two", "First", TIME, None),
    }


def test_youtube_reads_other_languages_and_sets_videos_aside(read_all, write):
    titles = ["Watched Watched", "Watched angesehen", "Eins angesehen", "Vous avez regardé Un"]
    videos = [watched("Watched Clip", "RadioVEVO"), watched("Visited YouTube Music", None)]
    result = read_all(write([*map(watched, titles), *videos]))
    assert result.of("song") == ["Watched", "angesehen", "Eins", "Un", None, None]
    assert result.of("set_aside") == [None] * 4 + ["video"] * 2


def test_maloja_duration_is_seconds_played(read_all, write):
    track = {"artists": ["Radio"], "title": "One", "length": 200, "album": None}
    scrobbles = [{"time": EPOCH, "track": track, "duration": played} for played in (None, 45)]
    assert read_all(write({"maloja": {}, "scrobbles": scrobbles})).of("ms_played") == [None, 45_000]


def test_rockbox_keeps_its_own_clock_and_marks_skips(read_all, write):
    log = f'\ufeff{ROCKBOX}\n#1 Band\t\t"Two"\t2\t200\tS\t{EPOCH}\tx\n'
    result = read_all(write(log, ".scrobbler.log").parent, timezone="Europe/Rome")
    assert result.of("artist is_skipped") == [("Radio", False), ("#1 Band", True)]
    assert result.of("song") == ["One", '"Two"']
    assert result.of("time") == ["2021-03-04 09:00:00"] * 2
    opening = "#AUDIOSCROBBLER/1.1\n#TZ/UNKNOWN\n#CLIENT/Player\n"
    assert read_all(write(opening)).of("song") == []
    assert read_all(write(f"{opening}{ROCKBOX}\t\n" * 2)).of("song") == ["One", "One"]


@pytest.mark.parametrize(
    ("column", "credits"),
    [
        ("Artist URI(s)", {r"Sun\, Moon, Guest": "Sun, Moon", "Radio, Guest": "Radio"}),
        (
            "Track ID",
            {"Sun, Moon,Guest": "Sun, Moon", "10,000 Owls,311": "10,000 Owls", "U2,50 Owls": "U2"},
        ),
        ("Track URI", {"Sun, Moon;Guest": "Sun, Moon", "10,000 Owls": "10,000 Owls"}),
    ],
)
def test_exportify_takes_the_first_artist(read_all, write, column, credits):
    rows = "".join(f'"a,b",One,"{credit}",2021-03-04T10:00:00Z\n' for credit in credits)
    result = read_all(write(f"{column},Track Name,Artist Name(s),Added At\n{rows}"))
    assert result.formats == [("exportify", "likes")]
    assert result.of("artist") == list(credits.values())


def test_librefm_saved_as_utf7(read_all, write):
    text = f"+ACM- Export,,,\nArtist,Track,Album,Time\nSun +ACY- Moon,One,,{EPOCH}\n"
    assert read_all(write(text)).of("artist") == ["Sun & Moon"]


def test_every_format_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")
    formats = list((SQL / "formats").glob("*.sql"))
    assert formats
    assert [path.stem for path in formats if f"`{path.stem}`" not in page] == []


@pytest.mark.slow
def test_no_address_or_device_reaches_the_warehouse(warehouse, write):
    private = {"ip_addr": "192.0.2.1", "platform": "Phone 192.0.2.1", "username": "a@192.0.2.1"}
    talk = {"master_metadata_track_name": None, "episode_name": "Talk"}
    write([SPOTIFY | private, SPOTIFY | private | talk], "history.json")
    write({"email": "a@192.0.2.1", "creditCard": "192.0.2.1"}, "Userdata.json")
    folder = write(APPLE + "Radio,192.0.2.1,Advert,,,,PLAY_START,\n").parent
    assert warehouse.load(folder).counts == (3, 1, 0, 2)
    with warehouse.store.read() as db:
        tables = db.sql("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
        stored = str([db.table(f"{schema}.{name}").fetchall() for schema, name in tables])
    assert "Radio" in stored
    assert "192.0.2.1" not in stored


@pytest.mark.parametrize(
    ("name", "kind"),
    [("scrobbles-loved_one", "listens"), ("beloved", "listens"), ("lovedtracks-ann", "likes")],
)
def test_a_users_name_does_not_make_scrobbles_likes(read_all, write, name, kind):
    path = write("uts,utc_time,artist,track\n1614882600,,Radio,One\n", f"{name}.csv")
    assert read_all(path).formats == [("lastfm_ghan", kind)]


def test_a_history_without_null_keys_may_open_with_many_podcasts(read_all, write):
    play = {"ts": "2021-03-04T10:00:00Z", "ms_played": 40_000}
    rows = [play | {"episode_name": "News"}] * 120 + [play | {"master_metadata_track_name": "One"}]
    assert read_all(write(rows, "history.json")).of("song")[-1] == "One"
