"""The largest pictures that are allowed are read by a process with little memory."""

import time
from io import BytesIO

import segno
from PIL import Image

from tests.forms import Upload

from .server import MEMORY_CAP_MIB
from .table import Table
from .tablet import Tablet

LARGEST = {"PNG": (7000, 7000), "JPEG": (8160, 6144)}


def _with_a_code(format, size):
    segno.make_qr(f"pay by {format}").save(code := BytesIO(), "png", scale=60)
    picture = Image.new("RGB", size, "grey")
    picture.paste(Image.open(code), (2000, 2000))
    picture.save(file := BytesIO(), format, compress_level=1)
    return file.getvalue()


def take_the_largest(site):
    tablet, seconds = Tablet(site), []
    players = Table(tablet).player_ids.values()
    for player_id, (format, size) in zip(players, LARGEST.items(), strict=False):
        fields = {"currency": "KHR", "picture": Upload("qr", _with_a_code(format, size))}
        start = time.monotonic()
        reply = tablet.upload(f"/players/{player_id}/qr/", fields)
        seconds.append(time.monotonic() - start)
        assert (reply.status, "/qrs/" in reply.text) == (200, True), (format, reply.text[-2000:])
    return (
        f"{len(seconds)} pictures of 50 megapixels taken, the slowest in {max(seconds):.2f} s, "
        f"with a peak of {site.peak_memory_mib()} MiB under a cap of {MEMORY_CAP_MIB}"
    )
