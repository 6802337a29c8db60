"""Finding the code in a picture, and drawing it again with the same content."""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

import segno

from .emv import Account, read_account
from .pictures import as_png, open_picture

if TYPE_CHECKING:
    from PIL.Image import Image

_PIXELS_A_MODULE = 12
# The largest picture takes 200 MB, which the allocator keeps for the thread that asked for it.
_reader = ThreadPoolExecutor(max_workers=1)


@dataclass(frozen=True)
class Reading:
    #: The code drawn again, or the picture itself where it does not hold exactly one.
    png: bytes
    #: How many different codes were found.
    codes: int
    account: Account | None = None

    @property
    def is_redrawn(self) -> bool:
        return self.codes == 1

    @property
    def is_one_off(self) -> bool:
        return bool(self.account and self.account.is_one_off)


def read_qr(file: IO[bytes]) -> Reading:
    return _reader.submit(_read, file).result()


def _read(file: IO[bytes]) -> Reading:
    picture = open_picture(file)
    found = _contents(picture)
    if len(found) != 1:
        return Reading(as_png(picture), len(found))
    [(content, text)] = found
    if png := _redrawn(content, text):
        return Reading(png, 1, read_account(text))
    return Reading(as_png(picture), 0)


def _contents(picture: "Image") -> set[tuple[bytes, str]]:
    """Each code's bytes, and the text that a scanner makes of them."""
    import zxingcpp

    codes = zxingcpp.read_barcodes(
        picture,
        formats=zxingcpp.barcode_formats_from_str("QRCode"),
        text_mode=zxingcpp.TextMode.Plain,
    )
    return {(code.bytes, code.text) for code in codes}


def _redrawn(content: bytes, text: str) -> bytes | None:
    """None unless the new code reads back exactly as the old one did."""
    png = io.BytesIO()
    try:
        segno.make_qr(content, mode="byte").save(png, "png", scale=_PIXELS_A_MODULE)
    except segno.DataOverflowError:
        return None
    return png.getvalue() if _contents(open_picture(png)) == {(content, text)} else None
