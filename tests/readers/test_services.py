"""What the services' exports hide: true times, names in other files, and other languages."""

import json

import pytest
from service_records import BRAINZ, EPOCH, SPOTIFY, TIME, TRACK, watched

from tastedb.domain.errors import TasteError


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_an_offline_play_starts_when_a_believable_clock_says(read_all, write):
    earlier = "2021-03-03 10:00:00"
    clocks = [
        (True, EPOCH - 86_400, earlier),
        (True, (EPOCH - 86_400) * 1000, earlier),
        (False, EPOCH - 86_400, TIME),
        (None, EPOCH - 86_400, TIME),
        *((True, clock, TIME) for clock in (None, 0, 1, 946_684_800, EPOCH + 7200)),
    ]
    plays = [SPOTIFY | {"offline": on, "offline_timestamp": clock} for on, clock, _ in clocks]
    result = read_all(write(plays))
    assert result.of("time") == [start for *_, start in clocks]
    assert result.of("former_time") == [TIME, TIME] + [None] * 7


def test_a_podcast_keeps_the_names_that_mark_it_in_other_files(read_all, write):
    talk = {"ts": SPOTIFY["ts"], "ms_played": 60_000, "episode_name": "E", "episode_show_name": "S"}
    found = read_all(write([talk])).of("artist song time set_aside")
    assert found == [("S", "E", TIME, "podcast")]


def test_the_library_tells_podcasts_in_an_older_history(read_all, write):
    minutes = [("Talk", 40), ("Talk", 1), ("Chat", 20), ("Radio", 4), ("Drone", 30)]
    play = {"endTime": TIME, "trackName": "One"}
    write([play | {"artistName": name, "msPlayed": n * 60_000} for name, n in minutes], "a.json")
    shows = {
        "shows": [{"name": "Talk"}, {"name": "Radio"}],
        "episodes": [{"name": "E", "show": "Chat"}],
    }
    folder = write({"tracks": [], "albums": []} | shows, "b.json").parent
    assert read_all(folder).of("set_aside") == ["podcast"] * 3 + [None] * 2


def test_playlists_beside_an_export_are_passed_over_however_doubtful(read_all, write):
    write(f"artist,song,added_at,whose\nRadio,One,{TIME},x\n", "favourites.csv")
    write("Name,Artist,Time\nOne,Radio,215\n", "playlist.csv")
    folder = write([SPOTIFY], "history.json").parent
    assert len(read_all(folder, user=None).passed_over) == 2
    write(f"artist,band,song,played_at\nAnn,Radio,One,{TIME}\n", "plays.csv")
    with pytest.raises(TasteError, match=r"plays\.csv: both"):
        read_all(folder)


def test_an_export_lists_the_columns_that_it_left(read_all, write):
    assert read_all(write([SPOTIFY])).unread == ["username", "ip_addr"]
    page = {"recenttracks": {"track": [TRACK]}}
    assert read_all(write(page)).unread == ["recenttracks.track.artist.mbid"]


def test_only_listens_imported_from_spotify_are_stamped_at_their_end(read_all, write):
    def listen(client, **info):
        metadata = BRAINZ | {"additional_info": {"submission_client": client, **info}}
        return {"listened_at": EPOCH, "track_metadata": metadata}

    importer = "ListenBrainz Archive Importer"
    listens = listen(importer, ms_played=60_000), listen(importer), listen("Player", duration_ms=9)
    assert read_all(write(lines(*listens))).of("time ms_played former_time") == [
        ("2021-03-04 09:59:00", 60_000, TIME),
        (TIME, None, None),
        (TIME, None, None),
    ]


def test_listenbrainz_loves_are_named_by_the_listens(read_all, write):
    def feedback(score, msid=None, mbid=None):
        return {"recording_msid": msid, "recording_mbid": mbid, "score": score, "created": EPOCH}

    mapped = BRAINZ | {"track_name": "Two", "mbid_mapping": {"recording_mbid": "b"}}
    listens = [{"recording_msid": "a", "track_metadata": BRAINZ}, {"track_metadata": mapped}]
    write(lines(*(listen | {"listened_at": EPOCH} for listen in listens * 2)), "listens/3.jsonl")
    path = write(
        lines(feedback(1, "a"), feedback(-1, mbid="b"), feedback(1, "c")), "feedback.jsonl"
    )
    assert read_all(path.parent, kind="likes").of("song time is_liked set_aside") == [
        ("One", TIME, True, None),
        ("Two", TIME, False, None),
        (None, TIME, True, "a recording that no listen names"),
    ]
    with pytest.raises(TasteError, match=r"feedback\.jsonl: .*load the whole export"):
        read_all(path)
    page = {"feedback": [feedback(1, "a") | {"track_metadata": BRAINZ}]}
    assert read_all(write(page)).of("artist song is_liked") == [("Radio", "One", True)]


@pytest.mark.parametrize(
    "record",
    [
        {"user_id": "u", "user_name": "x", "timestamp": EPOCH},
        {"user_name": "u", "listened_at": EPOCH},
    ],
)
def test_listenbrainz_dumps_keep_their_users(read_all, write, record):
    path = write(lines(*[record | {"track_metadata": BRAINZ}] * 2), "1.listens")
    assert read_all(path).of("user_id song time") == [("u", "One", TIME)] * 2


def test_loved_tracks_are_told_from_scrobbles_without_their_wrapper(read_all, write):
    loved = TRACK | {"artist": {"name": "Radio"}}
    scrobbled = loved | {"album": {"#text": ""}, "loved": "1"}
    for track, kind in (loved, "likes"), (scrobbled, "listens"):
        for content in [{"track": [track]}], {"track": [track]}, [track]:
            result = read_all(write(content))
            assert (result.formats, result.of("song")) == ([("lastfm_api", kind)], ["One"])


ACTIVITY = (
    "Song Name,Album Name,Container Artist Name,Event Start Timestamp,"
    "End Reason Type,Play Duration Milliseconds\n"
)


def test_apple_artists_are_found_beside_the_plays(read_all, write):
    plays = {
        "One,,,2021-03-04": "Radio",
        "Home,Second,,2021-03-04": "Stereo",  # by the album, though Radio's was played that day
        "Home,,,2021-03-05": "Radio",  # by the day, which was still the 4th there
        "Home,,,2021-06-01": "Mono",
        "Home,,,2022-01-01": None,
        "Two - Live,,,2021-03-04": "Radio",
        "Three,,,2021-03-04": "Sun - Moon",
        "Live,,,2021-03-04": "Mono",
        "Don\u2019t,,,2021-03-04": "Mono",
        "Unlisted,,A Station,2021-03-04": None,
    }
    daily = [
        "Radio - One",
        "Radio - Home",
        "Radio - Two - Live",
        "Sun - Moon - Three",
        "Mono - Live",
        "Mono - Don't",
    ]
    library = [{"Title": "Home", "Artist": "Stereo", "Album": "Second", "Track Identifier": 1}]
    paths = [
        write([song | {"Genre": "Pop"} for song in library], "library.json"),
        write(ACTIVITY + "".join(f"{play}T01:00:00Z,,60000\n" for play in plays), "activity.csv"),
        write(
            "Date Played,Track Description\n20210601,Mono - Home\n"
            + "".join(f"20210304,{track}\n" for track in daily),
            "daily.csv",
        ),
    ]
    for result in read_all(paths[0].parent), read_all(*paths):
        assert result.formats == [("apple_music", "listens")]
        assert result.of("artist") == list(plays.values())
        assert result.of("genre")[:2] == [None, "Pop"]
    with pytest.raises(TasteError, match=r"activity\.csv: its artists are in .*Daily Tracks"):
        read_all(paths[1])
    assert read_all(paths[0]).formats == [("table", "likes")]


@pytest.mark.parametrize(
    ("extra", "genre"), [([], None), (["dub,ska"], "dub,ska"), (["0.5"], None)]
)
def test_exportify_in_any_language(read_all, write, extra, genre):
    row = ["spotify:track:1", "Time", "spotify:artist:1, spotify:artist:2", r"Sun\, Moon, Guest"]
    row += ["spotify:album:1", "First", *[""] * 12, "2021-03-04T10:00:00Z", *extra]
    header = [f"列{'あ' * position}" for position in range(len(row))]
    text = "".join(",".join(f'"{cell}"' for cell in cells) + "\n" for cells in (header, row))
    result = read_all(write("My playlist\n" * len(extra) + text))
    assert result.formats == [("exportify", "likes")]
    assert result.of("artist album song genre time") == [
        ("Sun, Moon", "First", "Time", genre, TIME)
    ]


def test_exportify_artist_genres(read_all, write):
    text = 'Track Name,Artist Name(s),Added At,Artist Genres\nOne,Radio,,"dub,ska"\n'
    assert read_all(write(text)).of("genre") == ["dub,ska"]


@pytest.mark.parametrize(
    "header",
    [
        "Video ID,Song Title,Album Title,Artist Name 1,Artist Name 2",
        "Video-ID,Songtitel,Albumtitel,Name des Künstlers 1,Name des Künstlers 2",
    ],
)
def test_youtube_library(read_all, write, header):
    result = read_all(write(f"{header}\naaaaaaaaaaa,One,First,Radio,Guest\n"))
    assert result.formats == [("youtube_music", "likes")]
    assert result.of("artist album song") == [("Radio", "First", "One")]


@pytest.mark.parametrize(
    ("play", "like"),
    [
        ("Watched {}", "Liked {}"),
        ("{} angesehen", "{} mit „Mag ich“ bewertet"),
        ("Så på {}", "Likte {}"),
        ("Megtekintve ez: {}", "Kedvelve: {}"),
        ("Umetazama {} leo", "Umependa {}"),
    ],
)
def test_youtube_keeps_what_was_played_in_known_and_unknown_languages(read_all, write, play, like):
    songs = ["The One", "The Two", "Liked Three", "Så Lonely"]
    result = read_all(write([*(watched(play.format(s)) for s in songs), watched(like.format("X"))]))
    assert result.of("song") == [*songs, None]
    assert result.of("set_aside") == [None] * 4 + ["not a play"]


def test_youtube_stand_in_channels_are_no_artists(read_all, write):
    plays = [watched("Watched One", f"{name} - Topic") for name in ("Release", "Various Artists")]
    assert read_all(write(plays)).of("set_aside") == ["placeholder artist"] * 2


def test_youtube_history_as_html_stops_the_load_unless_it_is_also_json(read_all, write):
    entry = (
        '<p class="mdl-typography--title">YouTube Music<br></p><a href="https://music.youtube.com/'
    )
    page = f"<html><style>{' ' * 200_000}</style>{entry}"
    write(page + 'search?q=a">', "search-history.html")
    folder = write("Video ID,Song Title,Artist Name 1\na,One,Radio\n").parent
    assert len(read_all(folder).passed_over) == 1
    write(page + 'watch?v=a">', "Verlauf.html")
    with pytest.raises(TasteError, match=r"Verlauf\.html: .*Takeout, with JSON"):
        read_all(folder)
    write([watched("Watched One")], "history.json")
    assert len(read_all(folder).passed_over) == 2


def test_tidal_videos_and_nulls(read_all, write):
    text = "artist_name,track_title,entry_date,stream_duration_ms,product_type,album_title\n"
    rows = "".join(f"Radio,One,{TIME},1.0,{kind},null\n" for kind in ("TRACK", "VIDEO"))
    assert read_all(write(text + rows)).of("album set_aside") == [(None, None), (None, "video")]
