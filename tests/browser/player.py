"""What a player does, in the same way in every language."""

import math

from playwright.sync_api import expect

from tests import factories

BOUNCE_MS, BOUNCE_PIXELS = 520, 40
BOX_IN_VIEW = """(element) => {
  element.scrollIntoView({ block: "nearest" });
  return element.getBoundingClientRect().toJSON();
}"""
SKIP_AHEAD = """(ms) => {
  const stamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
  const now = performance.now.bind(performance);
  Object.defineProperty(Event.prototype, "timeStamp", { get() { return stamp.call(this) + ms; } });
  performance.now = () => now() + ms;
}"""


def outlast_a_double_tap(page):
    """Puts forward the clock by which the page tells two taps apart, in place of waiting."""
    page.evaluate(SKIP_AHEAD, BOUNCE_MS)


def tap(locator):
    """A tap that is not the second half of a double tap."""
    page = locator.page
    expect(page.locator("body.waiting, [data-held]")).to_have_count(0)
    box = locator.evaluate(BOX_IN_VIEW)
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    if math.dist(spot, getattr(page, "last_spot", (-99, -99))) < BOUNCE_PIXELS:
        outlast_a_double_tap(page)
    locator.click()
    page.last_spot = spot
    page.taps = getattr(page, "taps", 0) + 1


def seat(page, name):
    return page.locator(".seat", has_text=name)


def declare(page, name, red):
    tap(seat(page, name))
    tap(page.locator(f"#dialog .key[value='{red}']"))


def expect_totals(page, **totals):
    for name, total in totals.items():
        expect(seat(page, name).locator(".total")).to_have_text(total)


def open_table(open_page, session, **options):
    page = open_page(**options)
    page.goto(f"/sessions/{session.pk}/table/")
    expect(page.locator(".felt")).to_be_visible()
    return page


def seat_players(page, names):
    for name in names:
        page.locator("#id_new_name").fill(name)
        page.keyboard.press("Enter")


def unfold(page, row):
    """Opens a row of New table."""
    tap(page.locator(f"#{row}-row > summary"))


def other_than_a_win(page, name, choice):
    tap(seat(page, name))
    tap(page.locator("#pad-rest"))
    tap(page.locator(choice))


def set_up(page, names=factories.FOUR, stake="500"):
    """From Home. The first of `names` deals."""
    tap(page.locator("#new-table"))
    seat_players(page, names)
    unfold(page, "seats")
    page.locator(".seat-list [name=dealer]").first.check()
    page.locator("#id_currency").select_option("KHR")
    page.locator("#id_stake").fill(stake)
    expect(page.locator("#stake-said")).to_contain_text("500")
    tap(page.locator("#start"))
    expect(page.locator(".seat").first).to_be_visible()


def expect_saved(page):
    expect(page.locator("#status.saved")).to_have_count(1, timeout=15_000)


def end_and_settle(page):
    tap(page.locator("#end"))
    page.wait_for_url("**/settle/")


def pay_every_line(page):
    for left in range(page.locator(".line:not(.paid)").count(), 0, -1):
        tap(page.locator(".line .pay").first)
        expect(page.locator(".line:not(.paid)")).to_have_count(left - 1)
