"""Uploaded pictures. Pillow is imported on first use, which spares most servers its memory."""

import io
import math
import warnings
from typing import IO, TYPE_CHECKING

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.refusals import Refusal

if TYPE_CHECKING:
    from PIL.Image import Image

_PHOTOS = ("JPEG", "MPO", "HEIF")
_FORMATS = ("PNG", "JPEG", "HEIF", "WEBP", "GIF", "BMP")
#: Enough to read a code that takes up a tenth of a photo's width.
_SIDE_TO_READ = 3000
_SIDE_TO_KEEP = 1600
_STRIP_ROWS = 32


def open_picture(file: IO[bytes]) -> "Image":
    """The picture upright, at a modest size, and holding nothing but its pixels."""
    from pi_heif import register_heif_opener  # type: ignore[import-untyped]
    from PIL.Image import DecompressionBombError

    if file.seek(0, io.SEEK_END) > limits.PICTURE_BYTES:
        raise Refusal(_("The picture is over the limit of 30 MB."))
    file.seek(0)
    register_heif_opener()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of sizes that are refused anyway, and bad metadata.
            return _upright(_reduced(file))
    except DecompressionBombError:
        raise Refusal(
            _("The picture is over the limit of 50 megapixels, or 65 for a photo.")
        ) from None
    except MemoryError:
        raise Refusal(
            _("The server has too little memory for this picture. Use a screenshot of it.")
        ) from None
    # Pillow reports a damaged file in many ways, from OSError to SyntaxError and struct.error.
    except Exception:
        raise Refusal(_("That is not a picture that can be read. Use a PNG or JPEG.")) from None


def as_png(picture: "Image") -> bytes:
    small, png = picture.copy(), io.BytesIO()
    small.thumbnail((_SIDE_TO_KEEP, _SIDE_TO_KEEP))
    small.save(png, "PNG")
    return png.getvalue()


def _reduced(file: IO[bytes]) -> "Image":
    """Strip by strip, since a second copy of the whole picture may not fit in memory."""
    from PIL import ExifTags, Image

    picture = Image.open(file, formats=_FORMATS)
    most = limits.PHOTO_PIXELS if picture.format in _PHOTOS else limits.PICTURE_PIXELS
    if picture.width * picture.height > most:
        raise Image.DecompressionBombError
    picture.draft("RGB", (_SIDE_TO_READ // 2, _SIDE_TO_READ // 2))
    picture.load()
    factor = math.ceil(max(picture.size) / _SIDE_TO_READ)
    width, height = picture.size
    # White, as a transparent code would not scan on the felt.
    small = Image.new("RGB", (math.ceil(width / factor), math.ceil(height / factor)), "white")
    for top in range(0, height, _STRIP_ROWS * factor):
        box = (0, top, width, min(top + _STRIP_ROWS * factor, height))
        strip = picture.crop(box)
        if strip.mode.startswith("I"):
            # Converting 16-bit grey would clip all but its very darkest to white.
            strip = strip.point(lambda value: value / 256)
        strip = strip.convert("RGBA").reduce(factor)
        small.paste(strip, (0, top // factor), mask=strip)
    orientation = ExifTags.Base.Orientation
    small.getexif()[orientation] = picture.getexif().get(orientation, 1)
    return small


def _upright(picture: "Image") -> "Image":
    from PIL import ImageOps

    ImageOps.exif_transpose(picture, in_place=True)
    return picture
