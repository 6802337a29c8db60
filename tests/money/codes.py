"""Pictures of payment codes, as phones take them."""

import io
from functools import cache

import segno
import zxingcpp
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from tests.factories import player


def khqr(name="SOPHEA", currency="116"):
    account = "00020101021129180014sophea@example52045999"
    return f"{account}5303{currency}5802KH59{len(name):02}{name}6010Phnom Penh63041234"


KHQR = khqr()


@cache
def screenshot(*contents, format="PNG", **options):
    """A bank's app, with a small code for each of `contents`."""
    screen = Image.new("RGB", (1170, 2532), "#c8102e")
    for place, content in enumerate(contents):
        segno.make_qr(content, **options).save(code := io.BytesIO(), "png", scale=6)
        screen.paste(Image.open(code), (400, 500 + 700 * place))
    screen.save(file := io.BytesIO(), format, compress_level=1)
    return file.getvalue()


def photo_of_a_qr():
    """A large JPEG, on its side, with the place where it was taken."""
    code = io.BytesIO()
    segno.make(KHQR, micro=False).save(code, "png", scale=50)
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "taken at home"
    photo = io.BytesIO()
    Image.open(code).convert("RGB").save(photo, "JPEG", exif=exif)
    return photo.getvalue()


def upload_qr(client, name, content, currency="KHR", query=""):
    fields = {"currency": currency, "picture": SimpleUploadedFile("qr.jpg", content)}
    return client.post(reverse("set-qr", args=[player(name).pk]) + query, fields)


def codes_in(picture):
    return zxingcpp.read_barcodes(Image.open(io.BytesIO(picture)))
