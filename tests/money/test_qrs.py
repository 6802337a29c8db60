import io
from pathlib import Path

import pytest
import zxingcpp
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from scoring.models import PaymentQR, Plan
from scoring.money.qr.codes import read_qr
from tests.factories import night, player, start
from tests.pages import outcome, page, send

from .codes import KHQR, codes_in, khqr, photo_of_a_qr, screenshot, upload_qr
from .test_settle import watch_address


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (KHQR, {}),
        (khqr("សុភា"), {"encoding": "utf-8"}),
        (khqr("សុភា"), {"encoding": "utf-8", "eci": True}),
        ("wxp://f2f0AbC-123_xyz", {}),
        ("HTTPS://QR.ALIPAY.COM/FKX0123", {}),
        (bytes(range(200, 256)), {}),
    ],
)
def test_a_screenshots_code_is_drawn_again_with_the_same_content(content, options):
    uploaded = screenshot(content, format="JPEG", **options)
    reading = read_qr(io.BytesIO(uploaded))
    [before], [after] = codes_in(uploaded), codes_in(reading.png)
    assert (after.bytes, after.text) == (before.bytes, before.text)
    assert reading.is_redrawn
    assert len(reading.png) < 2000


def test_an_iphone_photo_is_read():
    with (Path(__file__).parents[1] / "fixtures" / "payment-qr.heic").open("rb") as photo:
        assert read_qr(photo).account.name == "SOPHEA"


def test_a_phones_fifty_megapixel_photo_is_read():
    photo = Image.new("L", (8160, 6144), "grey")
    photo.paste(Image.open(io.BytesIO(photo_of_a_qr())).resize((1000, 1000)), (3000, 2000))
    photo.save(file := io.BytesIO(), "JPEG")
    assert read_qr(file).is_redrawn


@pytest.mark.parametrize(
    ("contents", "said"),
    [
        ([KHQR], "Name in the code: <b>SOPHEA</b>"),
        ([khqr("<i>Bo")], "<b>&lt;i&gt;Bo</b>"),
        ([KHQR, KHQR], "drawn again"),
        ([khqr(currency="840")], "takes USD, not KHR"),
        ([], "No QR code was found"),
        ([KHQR, khqr("MEI")], "has 2 codes"),
    ],
)
def test_what_a_picture_holds_is_said_before_it_is_kept(client, contents, said):
    start()
    assert said in upload_qr(client, "Mei", screenshot(*contents), query="?preview").text
    assert not PaymentQR.objects.exists()
    assert upload_qr(client, "Mei", screenshot(*contents)).status_code == 302
    assert len(codes_in(PaymentQR.objects.get().png)) == len(set(contents))


def test_a_stored_screenshot_stays_as_it_is_and_is_shown_redrawn(client):
    start()
    qr = player("Mei").payment_qrs.create(currency="KHR", png=screenshot(KHQR))
    address = reverse("payment-qr", args=[qr.pk])
    assert client.get(address).content == qr.png
    redrawn = client.get(address + "?redrawn").content
    assert [code.text for code in codes_in(redrawn)] == [KHQR]
    assert len(redrawn) < 2000


def test_a_page_that_holds_a_key_has_the_script_that_renews_it_after_back():
    for template in (Path(__file__).parents[2] / "templates").rglob("*.html"):
        text = template.read_text("utf-8")
        assert 'name="key"' not in text or "slow-work.js" in text, template


def test_a_payment_qr_is_stored_without_its_metadata_and_still_scans(client):
    night()
    upload_qr(client, "Sophea", photo_of_a_qr())
    response = client.get(reverse("payment-qr", args=[PaymentQR.objects.get().pk]))
    picture = Image.open(io.BytesIO(response.content))
    assert zxingcpp.read_barcode(picture).text == KHQR
    assert (picture.format, picture.info, dict(picture.getexif())) == ("PNG", {}, {})
    assert "Sophea’s KHR payment QR changed" in page(client, "ledger-log")


def huge_picture():
    picture = io.BytesIO()
    Image.new("1", (8000, 7000)).save(picture, "PNG")
    return picture.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"<svg onload='x'/>", "not a picture"),
        (lambda: photo_of_a_qr()[:3000], "not a picture"),
        (lambda: b"0" * 30_000_001, "30 MB"),
        (huge_picture, "50 megapixels"),
    ],
)
def test_a_bad_picture_is_refused_with_its_cause(client, content, cause):
    start()
    assert cause in upload_qr(client, "Mei", content()).text
    assert not PaymentQR.objects.exists()


def test_a_watcher_sees_their_plan_and_its_payees_qrs_and_no_other(client, stranger):
    session = night()
    for name, currency in (("Sophea", "KHR"), ("Sophea", "USD"), ("Vuthy", "KHR")):
        upload_qr(client, name, photo_of_a_qr(), currency)
    address = watch_address(client, session)
    html = stranger.get(address).text
    assert "Vuthy pays Sophea" in html
    assert "data-write" not in html
    assert not Plan.objects.exists()
    statuses = [
        stranger.get(f"{address}/qr/{qr.pk}").status_code for qr in PaymentQR.objects.order_by("pk")
    ]
    assert statuses == [200, 404, 404]


def test_adding_a_qr_from_a_transfer_leads_back_to_settling_up(client):
    session = night()
    address = reverse("set-qr", args=[player("Mei").pk]) + f"?tab={session.tab_id}"
    assert address in page(client, "settle", session.pk)
    picture = SimpleUploadedFile("qr.jpg", photo_of_a_qr())
    response = client.post(address, {"currency": "KHR", "picture": picture})
    assert response.url == reverse("session", args=[session.pk])


def test_a_replaced_or_removed_picture_is_gone_from_the_ledger(client):
    start()
    for picture in (screenshot(), screenshot(KHQR)):
        upload_qr(client, "Mei", picture)
    qr = PaymentQR.objects.get()
    assert len(qr.png) < 2000
    assert outcome(send(client, "remove-qr", qr.pk)) == "saved"
    assert not PaymentQR.objects.exists()
    assert outcome(send(client, "remove-qr", qr.pk)) == "refused"


ONE_OFF = [
    KHQR.replace("010211", "010212"),
    KHQR.replace("5802KH", "540450005802KH"),
    KHQR.replace("63041234", "99170113179900000000063041234"),
]


@pytest.mark.parametrize("content", ONE_OFF)
def test_a_code_for_one_payment_is_refused_with_the_way_to_a_plain_one(client, content):
    night()
    reply = upload_qr(client, "Sophea", screenshot(content))
    assert "open your own QR with no amount entered" in reply.text
    assert not PaymentQR.objects.exists()


def test_a_stored_code_for_one_payment_is_marked_and_shown_to_no_payer(client):
    session, sophea = night(), player("Sophea")
    sophea.payment_qrs.create(currency="KHR", png=screenshot(ONE_OFF[1]))
    html = page(client, "settle", session.pk)
    assert "Sophea’s stored QR has a fixed amount or expires" in html
    assert "payment-qr" not in html
    assert "data:image" not in page(client, "share-session", session.pk)
    assert "payers are not shown it" in page(client, "player", sophea.pk)
    [stamp] = client.get(reverse("sync"), {"uids": 1}).json()["qrs"]
    assert client.get(reverse("sync"), {"qr": stamp}).json()["qr"]["image"] == ""


def test_a_sixteen_bit_grey_picture_is_read():
    grey = Image.open(io.BytesIO(screenshot(KHQR))).convert("L").convert("I")
    grey.point(lambda value: value * 200 + 5000).convert("I;16").save(file := io.BytesIO(), "PNG")
    assert read_qr(file).account.name == "SOPHEA"
