from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.base import limits
from scoring.base.refusals import Refusal
from scoring.parsing.amounts import (
    POINTS,
    exact_amount,
    read_amount,
    read_optional_amount,
    read_signed,
    write_amount,
)
from scoring.parsing.currencies import read_currency

THOUSAND_RIEL = [
    *("1000", "1,000", "1.000", "1 000", "1\u00a0000", "1\u202f000", "1\u2009000", "1\u3000000"),
    *("1000.00", "1,000៛", "KHR 1000", "១០០០", "１０００", " 1000 khr ", "១.០០០\u200b៛"),
]


@pytest.mark.parametrize("typed", THOUSAND_RIEL)
def test_a_thousand_riel_however_it_is_written(typed):
    assert read_amount(typed, "KHR") == 1000


@pytest.mark.parametrize(
    ("typed", "cents"),
    [
        *((typed, 150) for typed in ("1.5", "1.50", "1,50", "$1.50", "1.50 $")),
        *((typed, 50) for typed in (".5", "0,5")),
        *((typed, 100_000) for typed in ("1,000", "1,000.00", "1.000,00")),
    ],
)
def test_dollars_are_read_as_whole_cents(typed, cents):
    assert read_amount(typed, "USD") == cents


@pytest.mark.parametrize(
    ("currency", "typed", "cause"),
    [
        ("KHR", "1,5", "riel has no fractions"),
        ("KHR", "10.25", "riel has no fractions"),
        ("KHR", "$2", "field is in riel"),
        ("USD", "1.000", "could mean 1 or 1000"),
        ("USD", "0.125", "finer than a cent"),
        ("USD", "0,125", "finer than a cent"),
        ("USD", "5៛", "field is in USD"),
    ],
)
def test_an_amount_that_does_not_fit_its_currency_is_refused(currency, typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_amount(typed, currency)


@pytest.mark.parametrize("currency", ["KHR", "USD", "CNY", "KWD"])
@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "Enter an amount"),
        ("0", "more than zero"),
        ("-5", "negative"),
        ("1e3", "not a number"),
        ("NaN", "not a number"),
        ("1,00,0", "groups of three"),
        ("2²", "not a number"),
        ("9" * 100, "limit"),
    ],
)
def test_what_is_no_amount_is_refused_with_its_cause(currency, typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_amount(typed, currency)


def test_the_limit_itself_is_allowed_and_one_unit_more_is_not():
    assert read_amount("10,000,000,000.00", "USD") == limits.AMOUNT
    with pytest.raises(Refusal, match="limit of 10,000,000,000"):
        read_amount("10,000,000,000.01", "USD")


@pytest.mark.parametrize("value", ["0.25" + "0" * 40 + "1", "1e-999999999"])
def test_a_fraction_however_small_is_never_rounded_away(value):
    with pytest.raises(Refusal, match="finer than a cent"):
        exact_amount(Decimal(value), "USD")


@given(st.integers(1, limits.AMOUNT), st.sampled_from(["KHR", "USD", "JPY", "KWD", "CLF"]))
def test_a_written_amount_reads_back(amount, currency):
    assert read_amount(write_amount(amount, currency), currency) == amount


@given(st.text() | st.text("0123456789.,' $៛០១"), st.sampled_from(["KHR", "USD", "KWD"]))
def test_any_text_is_a_positive_amount_or_a_refusal(typed, currency):
    with suppress(Refusal):
        assert 0 < read_amount(typed, currency) <= limits.AMOUNT


def test_a_currency_is_an_iso_code_in_any_case():
    assert read_currency(" usd ") == "USD"
    with pytest.raises(Refusal, match="not an ISO currency code"):
        read_currency("dollars")


@pytest.mark.parametrize(
    ("currency", "typed", "amount"),
    [
        *(("KHR", typed, 5000) for typed in ("5k", "5 K", "5ពាន់", "5000 riel", "5000រៀល", "5k៛")),
        *(("KHR", typed, 2500) for typed in ("2.5k", "2,5k", "2.5k KHR", "2500khr")),
        ("KHR", "១ម៉ឺន", 10_000),
        ("KHR", "១ម៉ឺនរៀល", 10_000),
        ("CNY", "1万", 1_000_000),
        ("CNY", "1.5万元", 1_500_000),
        *(("CNY", typed, 500) for typed in ("5块", "5元")),
        *(("VND", typed, 1_250_000) for typed in ("1.250.000đ", "1.250.000 ₫", "1,250k")),
        ("THB", "20 บาท", 2000),
        ("PLN", "5 zł", 500),
        ("SEK", "5 kr", 500),
        ("IDR", "Rp.500", 50_000),
    ],
)
def test_everyday_signs_and_words_for_thousands(currency, typed, amount):
    assert read_amount(typed, currency) == amount


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("1.250k", "could mean"), ("1万5", "not a number"), ("5kg", "not a number"), ("5kr", "riel")],
)
def test_a_doubtful_word_for_thousands_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_amount(typed, "KHR")


def test_a_zero_in_an_optional_box_is_as_good_as_nothing():
    read = [read_optional_amount(typed, "USD") for typed in ("", " ", "0", "$0.00", "០", "2")]
    assert read == [0, 0, 0, 0, 0, 200]


@pytest.mark.parametrize(
    "typed", ["-5", "−5", "(5)", "-$5", "$-5", "($5.00)", "$ (5)", "5-", "－５"]
)
def test_a_loss_however_it_is_written(typed):
    assert read_signed(typed, "USD") == -5


@pytest.mark.parametrize("typed", ["80", "+80", "+$80", "$+80", "+ 80,00"])
def test_a_gain_however_it_is_written(typed):
    assert read_signed(typed, "USD") == 80


@pytest.mark.parametrize("typed", ["--5", "(-5)", "+-5", "5-3", "(5", "5+3", "$5"])
def test_two_signs_or_a_sum_or_money_are_no_points(typed):
    with pytest.raises(Refusal):
        read_signed(typed, POINTS)


@pytest.mark.parametrize(
    ("text", "cents"),
    [("12+5", 1700), ("20 + 20", 4000), ("30-4.50", 2550), ("$1,200 + $.5 − 0.25", 120025)],
)
def test_an_amount_can_be_typed_as_a_sum(text, cents):
    assert read_amount(text, "USD") == cents


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5-12", "cannot be negative"),
        ("5-5", "more than zero"),
        ("12+", "not a number"),
        ("5 + 2000 riel", "is in USD"),
        ("2026-03-14", "cannot be negative"),
    ],
)
def test_a_sum_that_is_no_amount_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_amount(text, "USD")
