from contextlib import suppress
from datetime import date, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from scoring.base.refusals import Refusal
from scoring.parsing.dates import AmbiguousDay, Order, read_day
from scoring.web.forms import NightField

FIFTH_OF_JANUARY = [
    *("2025-01-05", "2025/1/5", "2025.1.5", "20250105", "5.1.2025", "05.01.25", "២០២៥-០១-០៥"),
    *("5 Jan 2025", "5-Jan-25", "January 5, 2025", "Sun, 5th of January 2025", "2025 Jan 5"),
    *("2025年1月5日", "2025年1月5日 星期日", "ថ្ងៃអាទិត្យ ទី៥ ខែមករា ឆ្នាំ២០២៥"),
    *("2025-01-05 19:30", "2025-01-05T23:10:00.000Z", "5 Jan 2025, 7:30 PM"),
]


@pytest.mark.parametrize("typed", FIFTH_OF_JANUARY)
def test_a_day_however_it_is_written(typed):
    assert read_day(typed) == date(2025, 1, 5)


def test_slashes_need_an_order_only_where_it_matters():
    assert read_day("25/1/2025") == read_day("1/25/2025") == date(2025, 1, 25)
    assert read_day("3/3/2025") == date(2025, 3, 3)
    assert read_day("5/1/2025", Order.MONTH_FIRST) == date(2025, 5, 1)
    with pytest.raises(AmbiguousDay):
        read_day("5/1/2025")


@pytest.mark.parametrize(
    "typed", ["", "5 Jan", "31/2/2025", "13/13/2025", "1899-12-31", "5 Foo 2025"]
)
def test_what_is_no_day_is_refused(typed):
    with pytest.raises(Refusal, match="is not a day"):
        read_day(typed)


@given(st.text() | st.text("0123456789/-. janT:年月"))
def test_any_text_is_a_day_or_a_refusal(typed):
    with suppress(Refusal):
        assert read_day(typed).year >= 1900


def test_a_night_may_be_dated_tomorrow_and_no_later():
    tomorrow = timezone.localdate() + timedelta(days=1)
    assert NightField().clean(str(tomorrow)) == tomorrow
    with pytest.raises(ValidationError, match="is in the future"):
        NightField().clean(str(tomorrow + timedelta(days=1)))
    with pytest.raises(ValidationError, match=r"Buddhist calendar\. Write it as 2026"):
        NightField().clean("2569-03-14")
