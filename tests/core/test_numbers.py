import pytest
from django.utils import translation

from scoring.formatting.numbers import dollars_and_riel, money, signed_money


@pytest.mark.parametrize(
    ("language", "amount", "currency", "written"),
    [
        ("en", 1_234_500, "KHR", "1,234,500 ៛"),
        ("en", -150, "USD", "−$1.50"),
        ("en", 1250, "KWD", "KWD 1.250"),
        ("en", 500, "JPY", "¥500"),
        ("en", 10**12, "USD", "$10,000,000,000.00"),
        ("zh-hans", 150, "CNY", "¥1.50"),
        ("zh-hans", 150, "USD", "US$1.50"),
        ("km", 6500, "KHR", "6,500 ៛"),
        ("km", 150, "USD", "1.50$"),
    ],
)
def test_money_is_written_as_the_language_does(language, amount, currency, written):
    with translation.override(language):
        assert money(amount, currency).replace("\u00a0", " ") == written


def test_a_sign_backs_up_the_colour():
    assert [signed_money(cents, "USD") for cents in (5, 0, -5)] == ["+$0.05", "$0.00", "−$0.05"]


def test_a_mix_leaves_out_empty_parts():
    assert dollars_and_riel((100_000, 0)) == "$1,000"
    assert dollars_and_riel((150, 1000)) == "$1.50 + 1,000\u00a0៛"
