"""Made-up records in the services' layouts."""

EPOCH, TIME = 1614852000, "2021-03-04 10:00:00"
SPOTIFY = {
    "ts": "2021-03-04T10:01:00Z",
    "username": "ann",
    "ip_addr": "192.0.2.1",
    "ms_played": 60_000,
    "master_metadata_track_name": "One",
    "master_metadata_album_artist_name": "Radio",
    "master_metadata_album_album_name": "First",
    "incognito_mode": None,
}
TRACK = {"name": "One", "artist": {"#text": "Radio", "mbid": "x"}, "date": {"uts": str(EPOCH)}}
ARCHIVED = [
    {"timestamp": {"unixtimestamp": EPOCH}, "track": {"name": "One", "artist": {"name": "Radio"}}}
]
BRAINZ = {"track_name": "One", "artist_name": "Radio"}
APPLE = (
    "Artist Name,Client IP Address,Content Name,Content Specific Type,End Reason Type,"
    "Event Start Timestamp,Event Type,Play Duration Milliseconds\n"
)
ROCKBOX = f"Radio\tFirst\tOne\t1\t200\tL\t{EPOCH}"
DEEZER = ["Song Title", "Artist", "Album Title", "IP Address", "Listening Time", "Date"]


def watched(title, channel="Radio - Topic"):
    channels = {"subtitles": [{"name": channel}]} if channel else {}
    return {"header": "YouTube", "title": title, "time": "2021-03-04T10:00:00Z"} | channels
