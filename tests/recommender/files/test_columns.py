import time
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.files import FileError, NumberColumn, ReadOptions, TimeColumn

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def fill(column, cells):
    """A chunk for each cell, so that what one chunk shows must carry over to the others."""
    for line, cell in enumerate(cells, 2):
        column.add([cell], [line])
    return column.finish().tolist()


def numbers(*cells, expects_points=False, **options):
    return fill(
        NumberColumn("f", "value", ReadOptions(**options), expects_points=expects_points), cells
    )


def times(*cells, **options):
    return fill(TimeColumn("f", "time", ReadOptions(**options)), cells)


def at(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "cell",
    ["1234.5", "1234,5", "1,234.5", "1.234,5", "1\xa0234,5", "1'234.5", "1.2345E3", " +1234.50 "],
)
def test_numbers_are_read_in_any_common_spelling(cell):
    assert numbers(cell) == [1234.5]


def test_other_rows_settle_a_number_that_has_two_readings():
    assert numbers("1,234", "4,5") == [1.234, 4.5]
    assert numbers("1,234", "4.5") == [1234, 4.5]
    assert numbers("1.234", "4,5", expects_points=True) == [1234, 4.5]
    assert numbers("1.234", "4", expects_points=True) == [1.234, 4]


@pytest.mark.parametrize("cells", [["3", "1,234"], ["4.5", "1.234", "4,5"]])
def test_a_number_that_nothing_settles_needs_the_option(cells):
    with pytest.raises(FileError, match=r"line 3: .*Pass --decimal point or --decimal comma"):
        numbers(*cells)


def test_the_decimal_option_is_obeyed():
    assert numbers("1,234", decimal="comma") == [1.234]
    with pytest.raises(FileError, match="does not fit --decimal comma"):
        numbers("4.5", decimal="comma")


@pytest.mark.parametrize(
    "cell", ["NaN", "inf", "-Infinity", "1e999", "9" * 400, "1_0", "#N/A", "4 stars"]
)
def test_what_is_not_a_finite_number_is_refused(cell):
    with pytest.raises(FileError, match="line 3: the value"):
        numbers("1", cell)
    with pytest.raises(FileError, match="line 3: the time"):
        times("1600000000", cell)


@pytest.mark.parametrize(
    "cell",
    [
        "1615734000",
        "1615734000.0",
        "1615734000000",
        "1.615734E+09",
        "20210314150000",
        "2021-03-14T15:00:00Z",
        "2021-03-14 15:00",
        "2021-03-14T10:00:00-0500",
        "2021-03-14 15:00:00 UTC",
        "2021/03/14 15:00",
        "14.03.2021 15:00:00",
        "3/14/21 3:00 PM",
        "14 March 2021, 15:00",
        "Sun, 14 Mar 2021 15:00:00 GMT",
        "Sun Mar 14 2021 16:00:00 GMT+0100 (Central European Time)",
    ],
)
def test_times_are_read_in_any_common_spelling(cell):
    assert times(cell) == [at(2021, 3, 14, 15)]


@pytest.mark.parametrize(
    "cell", ["2021/02/01", "20210201", "Feb 1, 2021", "1-Feb-2021", "01-Feb-21"]
)
def test_a_leading_year_or_a_named_month_leaves_no_doubt(cell):
    assert times(cell) == [at(2021, 2, 1)]


def test_other_rows_or_the_option_settle_day_and_month():
    assert times("01/02/2021", "13/02/2021")[0] == at(2021, 2, 1)
    assert times("01/02/2021 1:00 AM", "02/13/2021")[0] == at(2021, 1, 2, 1)
    assert times("01/02/2021", dates="month-first") == [at(2021, 1, 2)]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/01/2021", "01/02/2021"], "line 3: .*Pass --dates day-first or --dates month-first"),
        (["13/02/2021", "02/13/2021", "01/02/2021"], "line 4: .*--dates day-first"),
        (["44269.625"], "line 2: .*--dates spreadsheet or --dates epoch"),
        (["21-03-14"], "the year first or last"),
        (["31/02/2021"], "not a date"),
        (["March 2021"], "not a date"),
        (["15:00"], "not a date"),
        (["2021-03-14 15:00 EST"], "write an offset"),
        (["2999-01-01"], "in the future"),
        ([str(int(time.time()) + 3 * 86_400)], "in the future"),
        (["0001-01-01T00:00:00Z"], "before 1970"),
        (["-5"], "before 1970"),
    ],
)
def test_a_doubtful_or_impossible_time_is_refused(cells, message):
    with pytest.raises(FileError, match=message):
        times(*cells)


def test_small_numbers_are_seconds_unless_they_are_said_to_be_days():
    assert times("1", "44269", "2") == [1, 44269, 2]
    assert times("44269", dates="epoch") == [44269]
    assert times("44269,625", dates="spreadsheet") == [at(2021, 3, 14, 15)]


def test_a_time_without_an_offset_is_in_the_sites_zone(settings):
    settings.TIME_ZONE = "America/New_York"
    assert times("2021-07-01 08:00", "2021-07-01T12:00Z") == [at(2021, 7, 1, 12)] * 2


def test_an_empty_cell_has_no_value():
    assert np.isnan([*times("", " "), *numbers("", " ")]).all()


@seeded
@given(
    moment=st.datetimes(datetime(1974, 1, 1), datetime(2025, 1, 1)),
    form=st.sampled_from(["%d/%m/%Y %H:%M:%S", "%d.%m.%y %I:%M:%S %p", "%c", "%Y/%m/%d %H:%M:%S"]),
)
def test_any_moment_survives_being_written(moment, form):
    expected = moment.replace(tzinfo=UTC, microsecond=0).timestamp()
    assert times(moment.strftime(form), dates="day-first") == [expected]


PIECES = ["1", "12", "31", "2021", "9" * 30, "Mar", "PM", "Z", "UTC", "e", *"/-.,:+ T()²٣"]


@seeded
@given(cell=st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_cell_gives_a_sane_value_or_a_file_error(cell):
    with suppress(FileError):
        assert not cell.strip() or 0 <= times(cell)[0] <= time.time() + 86_400
    with suppress(FileError):
        assert not cell.strip() or abs(numbers(cell)[0]) <= 1e9
