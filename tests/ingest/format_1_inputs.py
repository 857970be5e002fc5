"""The files from which release 0.1.0 wrote format_1_faults.sql. Their bytes must not change."""

import json

JOSE, JOSE_DECOMPOSED = "Jos\xe9", "Jose\u0301"
ZOE, ZOE_DECOMPOSED = "Zo\xeb", "Zoe\u0308"
RENEE, RENEE_DECOMPOSED = "Ren\xe9e", "Rene\u0301e"


def spotify(song, ts, offline_start=None):
    return {
        "ts": ts,
        "ms_played": 200_000,
        "master_metadata_track_name": song,
        "master_metadata_album_artist_name": "Oru",
        "offline": offline_start is not None,
        "offline_timestamp": offline_start,
    }


PLAYS = [
    spotify("Online", "2024-03-08T12:03:20Z"),
    spotify("Offline", "2024-03-08T20:00:00Z", 1_709_920_800),
    spotify("Offline", "2024-03-08T20:00:00Z", 1_709_921_100),
]
LOVED = {"name": "Loved", "artist": {"name": "Oru"}, "date": {"uts": "1709000000"}}

FILES = {
    "likes.csv": f"user_id,artist,plays\n12,D'Orvane,5\n{JOSE},Kel-Marro,2\n{ZOE},Moss,1\n"
    f"{RENEE_DECOMPOSED},Moss,1\n",
    "spellings.csv": f"user_id,artist\n{JOSE_DECOMPOSED},Kel-Marro\n12,D\u2019Orvane\n"
    "12,Rain\u2019s Sounds\n12,Kel\u2010M\n",
    "floats.csv": "user_id,artist_id\n12.0,5.0\n13.0,5.0\n13.0,7.0\n14.0,5.0\n",
    "whole.csv": "user_id,artist_id\n12,5\n",
    "versions.csv": "user_id,artist\n1.0,Moss\n1.5,Moss\n",
    "back.csv": f"user_id,artist\n{ZOE_DECOMPOSED},Only Hers\n",
    "counts.csv": "user_id,artist,song,playcount\ncy,Pike,Counted,40\n",
    "old.csv": "user_id,artist,song,played_at\n"
    + "".join(f"cy,Pike,Early,1988-01-0{day} 10:00\n" for day in (1, 2)),
    "history.json": json.dumps(PLAYS),
    "lovedtracks-dee.json": json.dumps([{"track": [LOVED]}]),
    "songs.csv": "user_id,artist,song\n1.5,Pike,Orbit\n1.5,Pike,\n",
}

COMMANDS = [
    *(["load", name] for name in list(FILES)[:5]),
    ["forget", ZOE, RENEE_DECOMPOSED, "14.0", "--yes"],
    ["load", "back.csv"],
    ["load", "counts.csv", "--as", "listens"],
    ["load", "old.csv"],
    ["load", "history.json", "--user", "dee"],
    ["load", "lovedtracks-dee.json", "--user", "dee"],
    ["load", "songs.csv", "--replace"],
    ["load", "counts.csv", "--as", "likes"],
    ["alias", "Kel\u2010M", "Kel-Marro"],
    ["exclude", "artist", "Rain\u2019s Sounds"],
    ["exclude", "artist", "7.0"],
]
