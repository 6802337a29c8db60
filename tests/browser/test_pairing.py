from io import BytesIO

import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from bitledger.access import codes


def test_a_typed_code_pairs_a_phone_until_it_is_revoked(open_page):
    tablet, phone = open_page(), open_page(size=(390, 844), paired=False)
    tablet.goto("/devices/")
    tablet.get_by_role("button", name="Pair another device").click()
    code = tablet.locator("#new-code").inner_text()

    assert phone.goto("/devices/").status == 403
    phone.get_by_label("Pairing code").fill(code.lower())
    phone.get_by_role("button", name="Pair", exact=True).click()
    assert phone.goto("/devices/").status == 200

    tablet.get_by_role("link", name="Done").click()
    row = tablet.get_by_role("listitem").filter(has_text="Chrome")
    row.locator("summary").click()
    row.get_by_text("Revoke").click()
    tablet.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(tablet.get_by_role("listitem")).to_have_count(1)
    assert phone.reload().status == 403


def test_the_qr_code_pairs_a_borrowed_phone_for_tonight(open_page):
    tablet, phone = open_page(), open_page(size=(390, 844), paired=False)
    tablet.goto("/devices/")
    tablet.get_by_role("button", name="Pair for tonight only").click()
    picture = Image.open(BytesIO(tablet.locator("#dialog .qr").screenshot()))

    phone.goto(zxingcpp.read_barcode(picture).text)
    assert "/pair/" not in phone.url + phone.evaluate("document.referrer")
    phone.goto("/devices/")
    expect(phone.get_by_text("Tonight only, until")).to_be_visible()
    expect(phone.get_by_role("button", name="Pair another device")).to_have_count(0)


@pytest.mark.parametrize(("touch_points", "name"), [(5, "iPad Safari"), (0, "Mac Safari")])
def test_an_ipad_is_told_from_the_mac_that_it_claims_to_be(open_page, touch_points, name):
    agent = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Version/15.4 Safari/605.1.15"
    page = open_page(paired=False, user_agent=agent)
    page.add_init_script(
        f"Object.defineProperty(navigator, 'maxTouchPoints', {{ value: {touch_points} }})"
    )
    page.goto(f"/pair/{codes.issue()}")
    page.goto("/devices/")
    expect(page.locator("summary").get_by_text(name, exact=True)).to_be_visible()


@pytest.mark.parametrize(
    ("path", "paired"), [("/pair/WRONG", False), ("/nothing", False), ("/devices/", True)]
)
def test_the_sites_pages_are_accessible_and_fit_a_phone(open_page, path, paired):
    page = open_page(size=(390, 844), paired=paired)
    page.goto(path)
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
