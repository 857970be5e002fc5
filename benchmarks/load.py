"""Loading likes, a Spotify export and listens, beside bare DuckDB; counts; lists of aliases."""

import argparse
import shutil
import sys
import zipfile
from pathlib import Path

import duckdb

import tastedb
from benchmarks.harness import Cost, cached, command, new_warehouse, process, report, seconds

PAPER_USERS = 871_248
PLAYS_PER_MEMBER = 16_000
BARE = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute(sys.argv[2])"

# A few songs take most plays, and one name in twenty is not ASCII.
PLAYS = """
WITH drawn AS (
    SELECT
        n,
        floor($songs * pow(hash(n, $first_day::VARCHAR) / 2.0 ** 64, 4))::INTEGER AS song,
        $first_day::TIMESTAMP + to_seconds(n * $days * 86400 // $plays) AS moment
    FROM range($plays) AS numbers(n)
)
SELECT
    'user_' || hash(n, 'user') % $users AS user_id,
    if(song // 30 % 20 = 7, 'Группа Söngur ', 'The Lantern Choir ') || song // 30 AS artist,
    'Songs from Room ' || song // 10 AS album,
    'A Long Way to Number ' || song AS song,
    moment AS played_at,
    hash(n, 'length') % 300000 AS ms_played
FROM drawn
"""

SPOTIFY = """
SELECT
    strftime(played_at, '%Y-%m-%dT%H:%M:%SZ') AS ts,
    'Android OS 12 API 31 (Example, Phone)' AS platform,
    ms_played,
    'SE' AS conn_country,
    '192.0.2.1' AS ip_addr,
    song AS master_metadata_track_name,
    artist AS master_metadata_album_artist_name,
    album AS master_metadata_album_album_name,
    'spotify:track:' || md5(song)[:22] AS spotify_track_uri,
    NULL AS episode_name, NULL AS episode_show_name, NULL AS spotify_episode_uri,
    NULL AS audiobook_title, NULL AS audiobook_uri,
    NULL AS audiobook_chapter_uri, NULL AS audiobook_chapter_title,
    'trackdone' AS reason_start, 'trackdone' AS reason_end,
    false AS shuffle, false AS skipped, false AS offline,
    epoch(played_at)::BIGINT AS offline_timestamp,
    false AS incognito_mode
FROM plays
"""


def plays_file(name: str, select: str = "FROM plays", how: str = "", **shape: object) -> Path:
    def write(path: Path) -> None:
        duckdb.execute(f"COPY (WITH plays AS ({PLAYS}) {select}) TO '{path}' {how}", shape)

    return cached(f"{shape['plays']}-{name}", write)


def bare(select: str) -> Cost:
    with new_warehouse() as path:
        return process(sys.executable, "-c", BARE, path, f"CREATE TABLE bare AS {select}")


def against_bare(what: str, ours: Cost, theirs: Cost) -> None:
    ratio = ours.seconds / theirs.seconds
    report(f"{what}: bare DuckDB", theirs)
    report(f"{what}: tastedb load", ours)
    report(f"{what}: against bare DuckDB", f"{ratio:.1f}x", "at most 3x", ratio <= 3)


def likes(scale: float) -> None:
    from pyarrow.parquet import write_table

    from tastedb.synthetic.likes import crowd

    users = round(PAPER_USERS * scale)
    path = cached(f"load-likes-{users}.parquet", lambda to: write_table(crowd(users).likes, to))
    [(count,)] = duckdb.sql(f"SELECT count(*) FROM '{path}'").fetchall()
    with new_warehouse() as warehouse:
        ours = command(warehouse, "load", path)
    against_bare(f"{count:,} likes from Parquet", ours, bare(f"SELECT DISTINCT * FROM '{path}'"))


def spotify(scale: float) -> None:
    count = round(500_000 * scale)
    shape = {"plays": count, "users": 1, "songs": count // 10, "first_day": "2012-01-01"}
    path = plays_file("spotify.json", SPOTIFY, "(ARRAY true)", days=4000, **shape)
    archive = cached(f"{count}-spotify.zip", lambda to: split_into_zip(path, to))
    for form, source in {"one file": path, "a zip, as Spotify sends them": archive}.items():
        with new_warehouse() as warehouse:
            ours = command(warehouse, "load", source, "--user", "me")
        report(f"{count:,} Spotify plays in {form}", ours, "at most 5 s", ours.seconds <= 5)


def split_into_zip(array: Path, to: Path) -> None:
    records = [line.rstrip(",") for line in array.read_text("utf-8").splitlines()[1:-1]]
    with zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED) as archive:
        for start in range(0, len(records), PLAYS_PER_MEMBER):
            member = ",\n".join(records[start : start + PLAYS_PER_MEMBER])
            archive.writestr(f"Streaming_History_Audio_{start}.json", f"[{member}]")


def listens(scale: float) -> None:
    count = round(20_000_000 * scale)
    crowd = {"users": round(30_000 * scale), "songs": count // 40}
    year = plays_file("year.csv", plays=count, first_day="2023-01-01", days=365, **crowd)
    day = plays_file("day.csv", plays=count // 365, first_day="2024-01-01", days=1, **crowd)
    with new_warehouse() as warehouse:
        ours = command(warehouse, "load", year)
        against_bare(f"{count:,} listens from CSV", ours, bare(f"FROM '{year}'"))
        report("  its peak memory", f"{ours.gigabytes:.2f} GB", "at most 4 GB", ours.gigabytes <= 4)
        copy = seconds(lambda: shutil.copyfile(warehouse, warehouse.with_name("copy")))
        report(
            f"copying that warehouse of {warehouse.stat().st_size / 1e6:.0f} MB", f"{copy:.2f} s"
        )
        report("the smallest write to it (`set`)", command(warehouse, "set", "seed", 1))
        added = command(warehouse, "load", day)
        is_met = added.seconds <= copy + 1.5
        report(f"adding one day of {count // 365:,} listens", added, "copy + 1.5 s", is_met)
        report("loading that day again", command(warehouse, "load", day))
    with new_warehouse() as warehouse:
        report("that day into a new warehouse", command(warehouse, "load", day))


def table(name: str, select: str) -> Path:
    return cached(name, lambda to: duckdb.sql(select).write_csv(str(to)))


def weights(scale: float) -> None:
    """About as many rows and listens as HetRec's Last.fm set has, whatever the scale."""
    costs = {}
    counts = {"first": "", "plain": "", "weighted": ", 1 + hash(n) % 1490 AS plays"}
    for name, count in counts.items():  # the first compiles the kernels
        pairs = f"SELECT n % 1892 AS user_id, n % 17627 AS artist_id{count} FROM range(92834) t(n)"
        path = table(f"counts-{name}.csv", pairs)
        with new_warehouse() as warehouse:
            loading = command(warehouse, "load", path, "--as", "listens")
            refreshing = command(warehouse, "refresh", "--only", "profiles")
            [(total,)] = tastedb.open(warehouse).query("SELECT sum(weight) FROM listens").fetchall()
        costs[name] = loading.seconds + refreshing.seconds
        if name != "first":
            report(f"92,834 rows for {total:,} listens: load and profiles", f"{costs[name]:.2f} s")
    ratio = costs["weighted"] / costs["plain"]
    report("  with counts, against without", f"{ratio:.2f}x", "at most 1.2x", ratio <= 1.2)


def aliases(scale: float) -> None:
    count = round(10_000 * scale)
    pair = f"'Band ' || n AS artist, 'Band ' || (n + {count}) AS target"
    merges = table(f"merges-{count}.csv", f"SELECT {pair} FROM range({count}) t(n)")
    like = f"n % 1000 AS user_id, 'Band ' || n % {20 * count + 1} AS artist"
    likes = table(f"bands-{count}.csv", f"SELECT {like} FROM range({100 * count}) t(n)")
    with new_warehouse() as warehouse:
        command(warehouse, "load", likes)
        cost = command(warehouse, "alias", "--from", merges)
    report(f"alias --from, {count:,} merges", cost, "at most 5 s", cost.seconds <= 5)


def main() -> None:
    parts = {part.__name__: part for part in (likes, spotify, listens, weights, aliases)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=PAPER_USERS, help="all inputs scale with it")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.users / PAPER_USERS)


if __name__ == "__main__":
    main()
