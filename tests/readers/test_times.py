"""Every spelling of a time and of a time played."""

from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tastedb.domain.errors import TasteError

LOCAL = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S.%f",
    " %Y/%m/%d %H:%M:%S ",
    "%Y%m%dT%H%M%S",
    "%Y%m%d%H%M%S",
    "%Y年%m月%d日 %H:%M:%S",
    "%Y-%m-%d %I:%M:%S %p",
    "%d %b %Y, %H:%M:%S",
    "%d-%b-%y %H:%M:%S",
    "%A, %B %d, %Y at %I:%M:%S\u202f%p",
    "%d/%m/%Y %H:%M:%S",
    "%d.%m.%y %H:%M:%S",
    "%d.%m.%Y %H.%M.%S",
    "%a %b %d %H:%M:%S %Y",
]
ZONED = [
    "%Y-%m-%dT%H:%M:%S%z",
    "%Y-%m-%d %H:%M:%S %z",
    "%a, %d %b %Y %H:%M:%S %z",
    "%Y%m%dT%H%M%S%z",
    "%a %b %d %H:%M:%S %z %Y",
]
moments = st.datetimes(datetime(1991, 1, 1), datetime(2036, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0, fold=0)
)


@pytest.fixture
def times(read_all, write):
    def times(*stamps, columns="time", **options):
        text = "artist;played_at\n" + "".join(f"Radio;{stamp}\n" for stamp in stamps)
        return read_all(write(text), **options).of(columns)

    return times


def utc(moment):
    return str(moment.astimezone(UTC).replace(tzinfo=None))


@settings(max_examples=12)
@given(st.lists(moments, min_size=1, max_size=20), st.integers(-47, 56))
def test_spellings_agree_with_python(times, locals_, quarters):
    zone, offset = ZoneInfo("Europe/Rome"), timezone(timedelta(minutes=15 * quarters))
    expected = []
    for local in locals_:
        local = local.replace(hour=12) if local.hour == 2 else local  # when the clocks change
        zoned = local.replace(tzinfo=offset)
        epoch = int(zoned.timestamp())
        absolute = [zoned.isoformat(), *map(zoned.strftime, ZONED), f"{epoch}.0"]
        absolute += [epoch * 1000**power for power in range(4)]
        expected += [(stamp, utc(zoned)) for stamp in absolute]
        expected += [(local.strftime(form), utc(local.replace(tzinfo=zone))) for form in LOCAL]
    stamps = [stamp for stamp, _ in expected]
    found = times(*stamps, timezone="Europe/Rome", date_order="dmy")
    assert list(zip(stamps, found, strict=True)) == expected


def test_a_named_zone_follows_summer_time_and_is_reported(read_all, write):
    path = write("artist,time\nA,2021-01-15 12:00\nA,2021-07-15 12:00\nA,2021-07-15T12:00:00Z\n")
    result = read_all(path, timezone="Europe/Rome")
    assert [time[11:16] for time in result.of("time")] == ["11:00", "10:00", "12:00"]
    assert "read as Europe/Rome" in result.notes
    assert "read as UTC" in read_all(path).notes
    assert read_all(write("artist,time\nA,1614852000\n")).notes == ""


def test_a_date_alone_keeps_its_day_in_any_zone(times):
    stamps = "2021-03-04", "4th March 2021", "20210304", "Mar. 4, 2021"
    found = times(*stamps, columns="time has_time_of_day", timezone="Asia/Tokyo")
    assert found == [("2021-03-04 00:00:00", False)] * 4


def test_one_late_date_settles_the_order_of_all(times):
    early = ["03/04/2021 10:00"] * 5000
    assert times(*early, "25/04/2021 10:00")[0] == "2021-04-03 10:00:00"
    assert times(*early, "4/25/21 1:05 PM")[::5000] == [
        "2021-03-04 10:00:00",
        "2021-04-25 13:05:00",
    ]
    assert times("21-03-04", date_order="ymd") == ["2021-03-04 00:00:00"]


@pytest.mark.parametrize(
    ("stamps", "message"),
    [
        (["03/04/2021", "05/06/2021"], "line 2: .*'03/04/2021' is ambiguous; say --date-order"),
        (["13/04/2021", "04/13/2021"], "--date-order"),
        (["21-03-04"], "--date-order"),
        (["2021-03-04", "yesterday"], "line 3: 'yesterday' cannot be read as a time"),
        (["2021-02-30 10:00:00"], "cannot be read as a time"),
        (["2021-03-04 25:00"], "cannot be read as a time"),
        (["2021-03-04 10:00:00 CST"], "cannot be read as a time"),
        (["1.6149E+09"], "cannot be read as a time"),
        (["1.61485E+09"], "cannot be read as a time"),
    ],
)
def test_a_time_is_never_guessed(times, stamps, message):
    with pytest.raises(TasteError, match=message):
        times(*stamps)


def test_an_inferred_date_order_is_reported(read_all, write):
    assert "read as dmy" in read_all(write("artist,time\nA,21/03/25 10:00\n")).notes


def test_missing_times_are_null(times):
    assert times("", " ", "NaT", "n/a", "NULL", "0000-00-00 00:00:00") == [None] * 6


def test_spreadsheet_days_are_told_from_epochs_of_1970(times):
    assert times("44259.75", "44260") == ["2021-03-04 18:00:00", "2021-03-05 00:00:00"]
    assert times("44259.8125") == ["2021-03-04 19:30:00"]  # as long as an epoch
    assert times("44259", columns="time has_time_of_day") == [("2021-03-04 00:00:00", False)]
    assert times("44259", "1614852000") == ["1970-01-01 12:17:39", "2021-03-04 10:00:00"]


def test_day_and_time_in_two_columns(read_all, write):
    path = write("artist,Date,Time\nA,25.03.2021,18:30\nA,26.03.2021,\n")
    found = read_all(path).of("time has_time_of_day")
    assert found == [("2021-03-25 18:30:00", True), ("2021-03-26 00:00:00", False)]


def test_an_end_time_is_moved_to_the_start(read_all, write):
    path = write('artist,end_time,seconds_played\nA,2021-03-04 10:00:00,"90,5"\n')
    assert read_all(path).of("time ms_played") == [("2021-03-04 09:58:29.5", 90_500)]


def test_times_played(read_all, write):
    def played(*lengths):
        text = "artist;ms_played\n" + "".join(f"A;{length}\n" for length in lengths)
        return read_all(write(text)).of("ms_played")

    assert played("190500", "190500.0", "190,500", "190\xa0500", " 190500 ") == [190_500] * 5
    assert played("", "-1", "−1", "NaN", "#N/A", "#DIV/0!", "inf", "0") == [None] * 7 + [0]
    assert played("3:10.5", "00:03:10,5", "1:00:00") == [190_500, 190_500, 3_600_000]
    for length in "190.500", "about 3":
        with pytest.raises(TasteError, match=f"line 3: .*'{length}'"):
            played("1", length)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pa.array([datetime(2021, 3, 4, 11)], pa.timestamp("ns")), "2021-03-04 10:00:00"),
        (pa.array([1614852000], pa.timestamp("s", "Asia/Tokyo")), "2021-03-04 10:00:00"),
        ([1614852000], "2021-03-04 10:00:00"),
        ([1614852000250.0], "2021-03-04 10:00:00.25"),
        ([float("nan")], None),
        ([20210304], "2021-03-04 00:00:00"),
        ([date(2021, 3, 4)], "2021-03-04 00:00:00"),
        (pa.array(["2021-03-04 11:00"]).dictionary_encode(), "2021-03-04 10:00:00"),
    ],
)
def test_typed_times(read_all, column, expected):
    table = pa.table({"artist": ["Radio"], "time": column})
    assert read_all(table, timezone="Europe/Rome").of("time") == [expected]
