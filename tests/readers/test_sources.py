"""Frames, Parquet, JSON, workbooks, archives and their limits."""

import bz2
import gzip
import io
import json
import lzma
import os
import tarfile
import zipfile
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest.readers import limits

LIKES = {"user": [1, 2], "artist": ["Radio", "311"]}
ROWS = [(1, "Radio"), (2, "311")]
TEXT = "user,artist\nann,Radio\n"
PLAY = {"endTime": "2021-03-04 10:00", "artistName": "Radio", "trackName": "One", "msPlayed": 0}


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("library", "maker"),
    [
        ("pandas", "DataFrame"),
        ("polars", "DataFrame"),
        ("pyarrow", "table"),
        pytest.param("ibis", "memtable", marks=pytest.mark.slow),
    ],
)
def test_frames(read_all, library, maker):
    frame = getattr(pytest.importorskip(library), maker)(LIKES)
    assert read_all(frame).of("user_id artist") == ROWS


def test_a_pandas_index_is_a_column_and_mixed_names_are_text(read_all):
    frame = pytest.importorskip("pandas").DataFrame(LIKES | {"artist": ["Radio", 311]})
    assert read_all(frame.set_index("user")).of("user_id artist") == ROWS


def test_what_is_no_table_is_refused(read_all, tmp_path):
    with pytest.raises(UsageError, match="give a path"):
        read_all([1, 2])
    with pytest.raises(TasteError, match=r"absent\.csv: No such file"):
        read_all(tmp_path / "absent.csv")


def test_parquet_is_known_by_content(read_all, write):
    path = write(b"", "likes.txt")
    pq.write_table(pa.table(LIKES | {"genres": [["rock", "pop"], []]}), path)
    assert read_all(path).of("user_id artist genre") == [(1, "Radio", "rock"), (2, "311", None)]
    with pytest.raises(TasteError, match=r"cut\.parquet: cannot be read"):
        read_all(write(path.read_bytes()[:-20], "cut.parquet"))


RECORDS = [{"user": 1, "artist": {"name": "Rádio"}}, {"artist": {"name": "311"}, "user": "007"}]
JSON = {
    "array": json.dumps(RECORDS, indent=1),
    "lines": "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "one after another": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapped": json.dumps({"exported": "today", "likes": RECORDS}),
    "bom": "\ufeff" + json.dumps(RECORDS),
    "utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
}


@pytest.mark.parametrize("shape", JSON)
def test_json_tables(read_all, write, shape):
    assert read_all(write(JSON[shape])).of("user_id artist") == [("1", "Rádio"), ("007", "311")]


def test_json_keys_may_be_late_nested_or_odd(read_all, write):
    late = {"artist": "B", "album": "Late", "a.b/c": {"d": ["x"]}}
    result = read_all(write([{"artist": "A"}] * 5000 + [late]), map={"genre": "a.b/c.d"})
    assert result.of("album genre")[-1] == ("Late", "x")


def test_json_artists_are_not_lost_in_a_track_or_to_a_change_of_shape(read_all, write):
    track = {"name": "One", "artists": [{"name": "Radio"}], "album": {"name": "First"}}
    assert read_all(write([{"track": track}])).of("artist album") == [("Radio", "First")]
    with pytest.raises(TasteError, match="could be the artist"):
        read_all(write([{"artist": "Radio"}, {"artist": {"name": "Stereo"}}]))


def test_a_lone_record_with_a_list_is_not_a_wrapper(read_all, write):
    record = {"user": "ann", "song": "One", "artists": [{"name": "A"}, {"name": "B"}]}
    assert read_all(write(record)).of("user_id artist song") == [("ann", "A", "One")]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('[{"artist": "A"},\n{"artist": "B"}', 2),
        ('[{"artist": "A"},\n{"artist": "B"},\n{"artist" "C"}]', 3),
        ('{"artist": "A"}\n' * 3000 + '{"artist": "B\n', 3001),
        ('{"artist": "A"}\n{"artist": \n{"artist": "C"}\n', 2),
        ("```\n[]\n```", 1),
    ],
    ids=range(5),
)
def test_broken_json_names_the_line(read_all, write, text, line):
    with pytest.raises(TasteError, match=rf"a\.json, line {line}: not valid JSON"):
        read_all(write(text, "a.json"))


@settings(max_examples=25)
@given(st.text('[]{}"\\a', max_size=9), st.integers(-2, 2), st.integers(0, 30))
def test_nesting_counts_brackets_outside_strings(read_all, write, text, beyond, shift):
    nested = text
    for level in range(limits.JSON_DEPTH + beyond - 2):
        nested = [text, nested] if level % 2 else {text: nested}
    padding = "x" * (limits.MIB // 4 - 60 - shift)  # puts `text` where two chunks meet
    path = write([{"artist": "A", "padding": padding, "text": text, "nested": nested}])
    if beyond > 0:
        with pytest.raises(TasteError, match="limit of 64 levels"):
            read_all(path)
    else:
        assert read_all(path).of("artist") == ["A"]


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["{}\n{}\n", "[{},{}]"])
def test_a_json_record_past_the_limit_is_refused(read_all, write, shape):
    large = '{"artist": "' + "x" * 3 * limits.JSON_RECORD_BYTES + '"}'
    with pytest.raises(TasteError, match="limit of 16 MiB"):
        read_all(write(shape.format('{"artist": "A"}', large)))


@pytest.mark.slow
def test_columns_are_read_up_to_the_limit(read_all, write):
    def shapes(width):
        record = {"artist": "A"} | {f"extra{n}": "x" for n in range(width - 1)}
        return [record], ",".join(record) + "\n" + ",".join(record.values())

    for content in shapes(limits.COLUMNS):
        assert read_all(write(content)).of("artist") == ["A"]
    for content in shapes(limits.COLUMNS + 1):
        with pytest.raises(TasteError, match="limit of 1,000 columns"):
            read_all(write(content))


def test_workbook(read_all, workbook):
    plays = [
        ["My year"],
        [],
        [None, "User", "Artist", "Played at"],
        [None, 7, 311, datetime(2021, 3, 4, 10, 30)],
        [],
        [None, "007", "None", datetime(2021, 3, 5)],
    ]
    path = workbook(Notes=[["Made by hand"]], Plays=plays, Likes=[["artist"], ["Radio"]])
    result = read_all(path, sheet="Plays")
    assert result.of("user_id artist time has_time_of_day") == [
        ("7", "311", "2021-03-04 10:30:00", True),
        ("007", "None", "2021-03-05 00:00:00", True),
    ]
    whole = read_all(path)
    assert whole.formats == [("table", "listens"), ("table", "likes")]
    assert [passed.source for passed in whole.passed_over] == [f"{path}/Notes"]
    with pytest.raises(UsageError, match="the sheets are 'Notes', 'Plays', 'Likes'"):
        read_all(path, sheet="Other")


def test_archives_nest_and_leave_nothing_behind(read_all, write, tmp_path):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(write(TEXT), "c.csv")
    members = {"../a.gz": gzip.compress(TEXT.encode()), "b.zip": zipped({"b": TEXT})}
    path = write(zipped(members | {"c.tgz": packed.getvalue()}), "all.zip")
    sources = [batch.source for batch in read_all(path).batches]
    assert sources == [f"{path}/{name}" for name in ("../a.gz", "b.zip/b", "c.tgz/c.csv")]
    assert [left.name for left in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize("as_zip", [True, False])
def test_an_exports_other_files_are_listed_and_passed_over(read_all, write, tmp_path, as_zip):
    others = {
        "Marquee.json": json.dumps([{"artistName": "Advert", "segment": "Light listeners"}]),
        "Userdata.json": json.dumps({"username": "ann", "ann@example.com": True}),
        "Purchases.csv": "Account,Product Name\nann@example.com,Family plan\n",
        "Empty.json": "[]",
        "StreamingHistory1.json": "",
        "Letter.odt": zipped({"content.xml": "<text/>"}),
        "Read me.pdf": "%PDF-1.4",
        "page.html": "<!DOCTYPE html><html>",
        "notes.txt": "Name,ann@example.com\n",
    }
    members = others | {"data/StreamingHistory0.json": json.dumps([PLAY]), "own.csv": TEXT}
    if as_zip:
        result = read_all(write(zipped(members), "export.zip"))
    else:
        for name, content in members.items():
            write(content, name)
        result = read_all(tmp_path / "in")
    assert result.formats == [("spotify_account", "listens"), ("table", "likes")]
    assert {passed.source.rpartition("/")[2] for passed in result.passed_over} == set(others)
    assert "example.com" not in str(result.passed_over)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.txt": "Hello", "b.txt": "World"}), "holds no plays or likes"),
        (zipped({"a.csv": TEXT, "b.json": json.dumps([PLAY])[:-9]}), r"b\.json, line 1: not valid"),
        (zipped({"a.csv": TEXT})[:-9], "cannot be unpacked"),
        (gzip.compress(TEXT.encode())[:-9], "cannot be unpacked"),
        (zipped({"xl/workbook.xml": "<"}), "cannot be read as a workbook"),
        (zipped({"4": zipped({"3": zipped({"2": zipped({"1": zipped({})})})})}), "limit of 4"),
    ],
    ids=range(6),
)
def test_a_bad_archive_is_refused(read_all, write, content, message):
    with pytest.raises(TasteError, match=rf"export\.zip.*{message}"):
        read_all(write(content, "export.zip"))


@pytest.mark.parametrize("pack", [gzip.compress, lambda text: zipped({"a.csv": text})])
def test_unpacking_stops_at_the_limit(read_all, write, monkeypatch, pack):
    monkeypatch.setattr(limits, "unpacked_bytes", lambda packed: limits.MIB)
    with pytest.raises(TasteError, match="unpacks to more than the limit of 1 MiB"):
        read_all(write(pack(TEXT.encode() * 100_000)))


def test_a_list_of_likes_in_one_row_is_never_cut_to_its_first(read_all, write):
    record = {"user": "ann", "artists": ["A", "B"]}
    assert read_all(pa.Table.from_pylist([record])).of("artist") == ["A", "B"]
    with pytest.raises(TasteError, match="a record holds a list of items"):
        read_all(write([record]))


def test_a_readme_beside_the_data_is_passed_over(read_all, write):
    write("artist,song\nis what the columns, in this order, hold\n", "README.md")
    found = read_all(write("artist,song\nLow,Words\n").parent)
    assert found.of("artist song") == [("Low", "Words")]
    assert [file.reason for file in found.passed_over] == ["it is a document"]


def test_the_columns_of_a_bare_data_frame_count_from_one(read_all):
    frame = pd.DataFrame([["ann", "Radio"]])
    with pytest.raises(TasteError, match="positions start from 1"):
        read_all(frame, map={"user_id": "0", "artist": "1"})
    assert read_all(frame, map={"user_id": "1", "artist": "2"}).of("artist") == ["Radio"]


def test_an_unreadable_subfolder_is_not_passed_over(read_all, write, monkeypatch):
    folder = write("artist,song\nLow,Words\n").parent
    (folder / "shut").mkdir()
    monkeypatch.setattr("os.access", lambda path, mode: path.name != "shut")  # root reads all
    with pytest.raises(TasteError, match="shut is a folder that you cannot read"):
        read_all(folder)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("user,artist,band\nbo,Ann,Radio\n", "both 'artist' and 'band'"),
        ("artist,song\nRadio,One\n", "names no user"),
        ("login,artist,played_at\nbo,Radio,\n", "'login' could be one"),
        ("user,song,Time\nbo,One,215\n", "holds lengths or years"),
        ("bo,Stereo\n", "no known header"),
        ("user,artist," + ",".join(map("x{}".format, range(999))), "limit of 1,000 columns"),
        ("user,artist," + "x" * limits.LINE_BYTES, "line 1 is longer"),
        ("user,artist\nbo,\0\0\0\0\0", "not CSV"),
    ],
    ids=range(8),
)
def test_a_table_of_music_that_cannot_be_read_fails_its_folder(read_all, write, content, message):
    write(TEXT, "a.csv")
    with pytest.raises(TasteError, match=rf"b\.csv: .*{message}"):
        read_all(write(content, "b.csv").parent, user=None)


def test_a_folder_may_hold_other_tables(read_all, write):
    write("user,friend\nann,bo\n", "friends.csv")
    write("name,version\nmusic,1\n", "about.csv")
    write(b"\0\5\x16\7\0\0\0\0", "._a.csv")
    assert len(read_all(write(TEXT, "a.csv").parent).passed_over) == 3


def test_a_mapped_column_that_one_table_lacks_fails_the_folder(read_all, write):
    write("login,artist\nann,Radio\n", "a.csv")
    with pytest.raises(TasteError, match=r"b\.csv: there is no column 'login'"):
        read_all(write("nick,artist\nbo,Radio\n", "b.csv").parent, map={"user_id": "login"})


def test_a_stream_is_read_whole_or_fails(read_all):
    table = pa.table(LIKES | {"time": [1614852000, 1614852001], "plays": [1, 2]})

    def cut_short():
        yield from table.to_batches()
        raise ConnectionError("the server went away")

    assert read_all(table.to_reader(1)).of("user_id artist") == ROWS
    with pytest.raises(TasteError, match="the server went away"):
        read_all(pa.RecordBatchReader.from_batches(table.schema, cut_short()))


@pytest.mark.parametrize(
    "pack", [bz2.compress, lzma.compress, lambda text: pa.compress(text, "zstd", asbytes=True)]
)
def test_other_compressions(read_all, write, pack):
    assert read_all(write(pack(TEXT.encode()))).of("artist") == ["Radio"]
    with pytest.raises(TasteError, match=r"music\.csv"):
        read_all(write(pack(TEXT.encode() * 9)[:-9]))


def test_a_file_name_need_not_be_utf8(read_all, write):
    path = write(TEXT, os.fsdecode(b"caf\xe9/m\xfasica.csv"))
    for source in path, path.parent:
        [batch] = read_all(source).batches
        assert batch.source.endswith(r"caf\xe9/m\xfasica.csv")


@pytest.mark.parametrize("end", ["", "\n\n", "\nbo,Stereo\n"])
def test_a_line_longer_than_duckdbs_buffer_is_not_dropped(read_all, write, end):
    with pytest.raises(TasteError, match="line 3: the line is longer than the limit"):
        read_all(write(TEXT + "bo," + "x" * 17 * limits.MIB + end))


@pytest.mark.parametrize("cell", ["ALL99999", "XFD1048576"])
def test_a_far_cell_is_refused_within_the_memory_limit(read_all, tmp_path, cell):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["artist"])
    book.active[cell] = "stray"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(TasteError, match=r"far\.xlsx/Sheet: .* limit of 25\d MiB; .* stray cell"):
        read_all(tmp_path / "far.xlsx")
