"""Text tables as people save them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest.readers import limits

CLEAN = 'user,artist\n007,"Tyler, The Creator"\nann,NA\nann,None\nbo,311\nbo,Beyoncé\n'
ROWS = [
    ("007", "Tyler, The Creator"),
    ("ann", "NA"),
    ("ann", "None"),
    ("bo", "311"),
    ("bo", "Beyoncé"),
]
BY_POSITION = {"user_id": "1", "artist": "2"}


def separated(separator):
    return "".join(separator.join(row) + "\n" for row in [("user", "artist"), *ROWS])


SAVED = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without bom": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "bars": separated("|"),
    "excel's hint": "sep=:\n" + separated(":"),
    "title": 'My "best" music\n\n' + CLEAN,
    "details above": "Exported by,ann\nArtist,any\nDate,2024-01-01\n,\n" + CLEAN,
    "comments": "# one, two, three\n" + CLEAN + "# the end\n",
    "blank rows": CLEAN.replace("\nann", "\n\n,\n  \nann") + ",\n\n",
    "header spelling": CLEAN.replace("user,artist", " User ID , ARTIST_NAME "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "two files joined": CLEAN.replace("bo,311", "user,artist\nbo,311"),
    "two files with a bom joined": CLEAN.replace("bo,311", '\ufeff"user","artist"\nbo,311'),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_rows(read_all, write, way):
    assert read_all(write(SAVED[way])).of("user_id artist") == ROWS


names = st.text('ab é坂,;|\t"\n\\#', min_size=1, max_size=6).map(lambda name: f"x{name}")


@settings(max_examples=80)
@given(
    st.lists(st.tuples(names, names, names), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_what_the_csv_module_writes_is_read_back(read_all, write, rows, separator, quoting, end):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([("user", "artist", "song"), *rows])
    assert read_all(write(text.getvalue())).of("user_id artist song") == rows


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("before", [0, pytest.param(150_000, marks=pytest.mark.slow)])
def test_bare_quotes_are_part_of_the_name(read_all, write, separator, before):
    artists = ["Plain"] * before + ['"Odd Al" Jones', '"Unclosed', "Between", 'Mix 12"', 'The "K"']
    text = f"artist{separator}user\n" + "".join(f"{artist}{separator}u\n" for artist in artists)
    assert read_all(write(text)).of("artist") == artists


def test_a_stray_quote_swallows_no_rows(read_all, write):
    text = 'user,artist\nann,"Unclosed\nann,Between\nbo,Mix 12"\n'
    assert read_all(write(text)).of("artist") == ['"Unclosed', "Between", 'Mix 12"']


def test_unescaped_and_backslashed_quotes_inside_quotes(read_all, write):
    text = 'user,artist\n"a","Eve "Fizz" King, Jr."\n"a","Say \\"Hi\\""\n"a", "One, Two"\n'
    assert read_all(write(text)).of("artist") == ['Eve "Fizz" King, Jr.', 'Say "Hi"', "One, Two"]


def test_one_column_is_never_split(read_all, write):
    artists = ["Tyler, The Creator", "Earth, Wind & Fire", "Crosby, Stills"]
    assert read_all(write("\n".join(["Artist", *artists]))).of("artist") == artists


@pytest.mark.parametrize(
    ("encoding", "artist"),
    [
        ("cp1251", "Гражданская оборона"),
        ("cp1250", "Czesław Niemen i Dżem"),
        ("cp1250", "Jiří Suchý a Tři sestry"),
        ("cp1253", "Μίκης Θεοδωράκης"),
        ("cp1254", "Barış Manço"),
        ("cp932", "東京事変と椎名林檎の音楽"),
        ("cp1252", "Motörhead’s"),
        ("cp1252", "Señor Coconut"),
    ],
)
def test_a_code_page_is_never_guessed(read_all, write, encoding, artist):
    path = write(f"user,artist\nann,Plain\nann,{artist}\n".encode(encoding))
    with pytest.raises(TasteError, match=rf"(?s)music\.csv, line 3: .*--encoding {encoding}"):
        read_all(path)
    assert read_all(path, encoding=encoding).of("artist") == ["Plain", artist]


def test_a_folders_encoding_is_for_the_files_that_are_not_unicode(read_all, write):
    write("user,artist\nann,Motörhead\n".encode("cp1252"), "a.csv")
    write("user,artist\nann,Björk\n".encode("utf-16"), "b.csv")
    folder = write("user,artist\nann,Beyoncé\n", "c.csv").parent
    assert read_all(folder, encoding="cp1252").of("artist") == ["Motörhead", "Björk", "Beyoncé"]
    with pytest.raises(TasteError, match=r"a\.csv, line 2: not valid utf-8"):
        read_all(folder)


def test_text_that_holds_no_music_needs_no_encoding(read_all, write):
    write("tagID\ttagValue\tkind\n1\tespañol\tx\n".encode("cp1252"), "tags.dat")
    assert len(read_all(write(CLEAN).parent).passed_over) == 1


def test_a_catalogue_has_no_times(read_all, write):
    albums = write("artist,album,date\nLow,Trust,Autumn 2002\n")
    assert read_all(albums, kind="items").of("artist album") == [("Low", "Trust")]


@pytest.mark.slow
def test_an_encoding_that_first_shows_late_has_to_be_stated(read_all, write):
    late = "user,artist\n" + "ann,A name of ordinary length\n" * 40_000 + "bo,Beyoncé\n"
    path = write(late.encode("cp1252"))
    with pytest.raises(TasteError, match=r"line 40002: not valid utf-8 text; .* --encoding"):
        read_all(path)
    assert read_all(path, encoding="cp1252").of("artist")[-1] == "Beyoncé"
    stated = write("user,artist\na,Łza\n".encode("iso8859-2"))
    assert read_all(stated, encoding="iso8859-2").of("artist") == ["Łza"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (
            "user,artist\nann,One\n\nbo,Tyler, The Creator\n",
            "line 4: expected 2 columns and found 3",
        ),
        ("user,artist,song\nann,One,Two\nann,On", "line 3: expected 3 columns and found 2"),
        ("Name,Artist,Time\nOne,Radio,215\n", "'Time' holds lengths or years.*--map time="),
        ("user,artist,Artist Name\na,1,One\n", "both 'artist' and 'Artist Name'.*--map artist="),
        ("ann,Radio\nbo,Stereo\n", "no known header, and rows of width 2.*--map"),
        ("user,colour\nann,red\n", "the columns are 'user', 'colour'.*--map"),
        ("x" * 2 * limits.LINE_BYTES, "line 1 is longer than the limit of 1 MiB"),
        ("user,artist\na,b\nc," + "x" * 2 * limits.LINE_BYTES + "\n", "line 3: .* limit of 1 MiB"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\0\0", "not CSV, JSON, Parquet or a workbook"),
    ],
    ids=range(10),
)
def test_a_fault_is_named_with_its_file_and_place(read_all, write, content, message):
    with pytest.raises(TasteError, match=rf"music\.csv.*{message}"):
        read_all(write(content))


@pytest.mark.parametrize(
    "text",
    ["ann,Radio\nbo,Stereo\n", "1,Time\n2,Stereo\n", "ann,Artist\nann,Stereo\n", "ann,Radio\n"],
)
def test_a_first_row_is_not_lost_as_a_header(read_all, write, text):
    rows = [tuple(line.split(",")) for line in text.split()]
    assert read_all(write(text), map=BY_POSITION).of("user_id artist") == rows


def test_an_unusual_header_is_told_by_its_values_or_by_the_user(read_all, write):
    timed = write("wer,was,wann\nann,Radio,2021-03-04 10:00\n")
    assert read_all(timed, map=BY_POSITION | {"time": "3"}).of("artist") == ["Radio"]
    assert read_all(timed, map={"artist": "WAS"}).of("artist") == ["Radio"]
    with pytest.raises(TasteError, match="line 2 could be a header or data"):
        read_all(write("ann,Radio\nuser,Artist\nbo,Stereo\n"), map=BY_POSITION)
    doubtful = write("user,who\nann,Radio\n")
    with pytest.raises(TasteError, match="line 1 could be a header or data; say --header"):
        read_all(doubtful, map=BY_POSITION)
    assert read_all(doubtful, map=BY_POSITION, header=True).of("artist") == ["Radio"]
    assert read_all(doubtful, map=BY_POSITION, header=False).of("artist") == ["who", "Radio"]


@pytest.mark.parametrize(
    ("header", "kind", "fields"),
    [
        ("userID,artistID,weight", "likes", "user_id artist_id weight"),
        ("user,Artist Name,Title,Date Added", "likes", "user_id artist song time"),
        ("userId,movieId,title,timestamp", "likes", "user_id item_id item time"),
        ("listener,track_id,played_at,duration_ms", "listens", "user_id song_id time"),
        ("user_id,username,band,song,msPlayed", "listens", "user_id artist song ms_played"),
        ("user_id,time zone", "users", "user_id timezone"),
    ],
)
def test_usual_headers_need_no_map(read_all, write, header, kind, fields):
    [batch] = read_all(write(header + "\n")).batches
    assert (batch.kind, set(batch.mapping)) == (kind, set(fields.split()))


def test_a_table_of_nobody_is_a_catalogue_or_needs_a_flag(read_all, write):
    for header in "artist_id,artist", "artist,genre":
        assert read_all(write(f"{header}\n7,Radio\n"), user=None).formats == [("table", "items")]
    names = write("artist,song\nRadio,One\n")
    with pytest.raises(TasteError, match=r"names no user; say --user .* --as items"):
        read_all(names, user=None)
    assert read_all(names, user="ann").formats == [("table", "likes")]


def test_a_catalogue_has_to_say_what_its_ids_are(read_all, write):
    with pytest.raises(TasteError, match="--map artist_id=id --map artist=name"):
        read_all(write("id,name\n7,Radio\n"), kind="items")


def test_map_overrides_and_drops_columns(read_all, write):
    path = write("id\tname\tartist\ttime\n7\tRadio\tx\t3:45\n")
    result = read_all(path, kind="items", map={"artist_id": "id", "artist": "name", "time": ""})
    assert result.batches[0].mapping == {"artist_id": "id", "artist": "name"}
    assert result.of("artist_id artist row_number") == [("7", "Radio", 1)]


@pytest.mark.parametrize(
    "options",
    [
        {"map": {"singer": "artist"}},
        {"map": {"artist": "nobody"}},
        {"map": {"artist": "3"}},
        {"timezone": "Mars/Olympus"},
        {"encoding": "morse"},
        {"separator": "::"},
        {"date_order": "dym"},
    ],
)
def test_wrong_options_are_wrong_usage(read_all, write, options):
    with pytest.raises(UsageError):
        read_all(write(CLEAN), **options)


def test_a_name_like_a_pattern_reads_that_file_alone(read_all, write):
    write("user,artist\nx,Wrong\n", "it's 1.csv")
    assert read_all(write(CLEAN, "it's [1].csv")).of("user_id artist") == ROWS


@pytest.mark.slow
def test_real_data_sets_are_read_whole(read_all, shared):
    path = shared / "hetrec2011-lastfm-2k" / "artists.dat"
    lines = [line.split("\t") for line in path.read_text("utf-8").strip().split("\n")[1:]]
    artists = read_all(path, kind="items", map={"artist_id": "id", "artist": "name"})
    assert artists.of("artist_id artist") == [(line[0], line[1]) for line in lines]

    path = shared / "lastfm-1k" / "user_000001.tsv"
    lines = [line.split("\t") for line in path.read_text("utf-8").split("\n")[:-1]]
    for columns in {}, {"user_id": "1", "time": "2", "artist": "4", "song": "6"}:
        assert read_all(path, map=columns).of("artist song") == [(at[3], at[5]) for at in lines]
