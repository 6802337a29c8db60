"""`make pictures`: retakes those in `docs/pictures`, by playing a first night in each language."""

import shutil
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests import processes
from tests.browser.player import declare, end_and_settle, expect_saved, seat, seat_players, tap

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
PHONE, TABLET, GAP = (390, 780), (1024, 768), 24
#: Each language's locale, group and players.
CASTS = {
    "en": ("en", "Friday friends", ["Dara", "Sophea", "Mei", "Vuthy"]),
    "km": ("km", "មិត្តថ្ងៃសុក្រ", ["ដារ៉ា", "សុភា", "ម៉ាលី", "វុទ្ធី"]),
    "zh": ("zh-CN", "周五牌友", ["建国", "小明", "阿梅", "丽华"]),
}
#: Each win's seat and red cards.
WINS = [(1, 3), (2, 4), (0, 5), (2, 6), (3, 2), (1, 4), (0, 7), (2, 3), (3, 5), (2, 5)]


def first_night(page, group, names, tablet_picture=None):
    """Yields the screens of the four steps."""

    def shot():
        page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        page.wait_for_timeout(1000)  # For the glow of a win.
        return Image.open(BytesIO(page.screenshot()))

    page.goto("/")
    page.locator("#id_name").fill(group)
    yield shot()
    tap(page.locator("#start"))
    seat_players(page, names)
    tap(page.locator("[data-currency=KHR]"))
    page.keyboard.type("500")
    tap(page.locator("#stake-row > summary"))
    yield shot()
    tap(page.locator("#start"))
    for place, red in WINS:
        declare(page, names[place], red)
    expect_saved(page)
    if tablet_picture:
        resize(page, TABLET)
        save(shot(), tablet_picture)
        resize(page, PHONE)
    tap(seat(page, names[1]))
    yield shot()
    page.keyboard.press("Escape")
    end_and_settle(page)
    yield shot()


def resize(page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))


def side_by_side(screens):
    width, height = screens[0].size
    sheet = Image.new("RGB", (len(screens) * (width + GAP) + GAP, height + 2 * GAP), "#d9d6cc")
    for place, screen in enumerate(screens):
        sheet.paste(screen, (GAP + place * (width + GAP), GAP))
    return sheet


def save(picture, name):
    picture.convert("RGB").save(FOLDER / name, optimize=True)


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        processes.serving(home, BITLEDGER_NEW_CIRCLES="open") as server,
        sync_playwright() as playwright,
    ):
        chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        for language, (locale, group, names) in CASTS.items():
            page = browser.new_page(base_url=server.origin, locale=locale, device_scale_factor=1.5)
            resize(page, PHONE)
            screens = first_night(page, group, names, "table.png" if language == "en" else None)
            save(side_by_side(list(screens)), f"start-{language}.png")
