"""What a KHQR says about its account. It is an EMV code: a run of tag, length and value."""

import re
from dataclasses import dataclass

from scoring.base.names import harmless

_FORMAT, _USE, _CURRENCY, _AMOUNT, _NAME, _TIMES = "00", "01", "53", "54", "59", "99"
_SINGLE_USE = "12"
#: Within a KHQR's times.
_EXPIRY = "01"
#: ISO 4217's numbers, for the currencies of the region's EMV codes.
_CURRENCIES = {
    "104": "MMK",
    "116": "KHR",
    "156": "CNY",
    "344": "HKD",
    "360": "IDR",
    "418": "LAK",
    "458": "MYR",
    "608": "PHP",
    "702": "SGD",
    "704": "VND",
    "764": "THB",
    "840": "USD",
}


@dataclass(frozen=True)
class Account:
    """Blank where the code does not say, as WeChat's and Alipay's do not."""

    name: str = ""
    currency: str = ""
    #: It has a fixed amount or expires, so it would be wrong beside any other transfer.
    is_one_off: bool = False


def read_account(text: str) -> Account:
    fields = _fields(text)
    if fields.get(_FORMAT) != "01":
        return Account()
    name = harmless(fields.get(_NAME, "")).strip()
    is_one_off = (
        fields.get(_USE) == _SINGLE_USE
        or bool(fields.get(_AMOUNT, "").strip("0."))
        or _EXPIRY in _fields(fields.get(_TIMES, ""))
    )
    return Account(name, _CURRENCIES.get(fields.get(_CURRENCY, ""), ""), is_one_off)


def _fields(text: str) -> dict[str, str]:
    fields = {}
    while head := re.match(r"([0-9]{2})([0-9]{2})", text):
        end = head.end() + int(head[2])
        fields[head[1]], text = text[head.end() : end], text[end:]
    return fields
