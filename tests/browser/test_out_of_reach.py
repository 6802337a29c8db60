"""The server is stopped and the browser restarted, for real, at a plain-http origin."""

from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from .away import Laptop
from .conftest import HOST
from .player import declare, expect_saved, expect_totals, seat, set_up, tap

ROUND = (("Sophea", 3), ("Mei", 4), ("Dara", 5))
DROP_REPLIES = """() => {
  const send = window.fetch;
  window.fetch = async (url, options) => {
    const reply = await send(url, options);
    if (options.method === "POST" && reply.ok) {
      window.hasLostReply = true;
      await new Promise(() => {});
    }
    return reply;
  };
}"""


@pytest.fixture
def host():
    return HOST


@pytest.fixture
def laptop(ready_home, host):
    with closing(Laptop(ready_home, host)) as laptop:
        laptop.start()
        yield laptop


@pytest.fixture
def tablet(chromium, laptop, tmp_path):
    """Each use starts the browser afresh, with all that it had on disk."""
    launcher, options = chromium
    errors = []

    @contextmanager
    def switched_on(address=laptop.origin, profile="tablet"):
        size = {"width": 1024, "height": 768}
        folder = tmp_path / profile
        with launcher.launch_persistent_context(folder, viewport=size, **options) as context:
            context.set_default_timeout(15_000)
            context.on("weberror", lambda event: errors.append(event.error))
            page = context.pages[0]
            page.goto(address)
            yield page

    yield switched_on
    assert not errors


def pair_and_open_a_table(tablet, laptop):
    with tablet(laptop.server.link) as page:
        set_up(page)
        expect_saved(page)
    laptop.stop()


def resume(page):
    tap(page.get_by_role("link", name="Resume"))


def test_whole_nights_are_kept_with_no_server_and_land_by_themselves(tablet, laptop):
    with tablet(laptop.server.link) as page:
        expect(page.locator("#new-table")).to_be_visible()
    laptop.stop()

    with tablet() as page:
        set_up(page)
        for name, red in (*ROUND, ("Vuthy", 7)):
            declare(page, name, red)
        tap(page.locator("#undo"))
        tap(page.locator("#sheet"))
        expect(page.locator("#notice")).to_contain_text("That needs the server")

    with tablet() as page:
        expect(page.locator("#status")).to_have_text("Kept on this device · 6 taps to send")
        tap(page.locator("#menu-button"))
        tap(page.get_by_role("link", name="History"))
        expect(page.locator("#notice")).to_contain_text("That needs the server")
        resume(page)
        expect_totals(page, Sophea="+9", Mei="+5", Dara="−2", Vuthy="−12")
        expect(seat(page, "Sophea")).to_contain_text("+4,500 ៛ Dealer")
        expect(page.locator(".chart polyline")).to_have_count(4)
        tap(page.locator("#end"))
        expect(page.locator(".transfer h3")).to_have_text(
            ["Vuthy pays Sophea", "Vuthy pays Mei", "Dara pays Mei"]
        )
        for button in ("#pay-0", "#pay-1", "#unpay-1", "#pay-2"):
            tap(page.locator(button))
        expect(page.locator(".transfer.paid")).to_have_count(2)
        tap(page.locator("#logo"))
        tap(page.locator("#start-again"))
        declare(page, "Mei", 2)

        laptop.start()
        expect_saved(page)
        expect_totals(page, Mei="+6")
    assert laptop.wins() == [*ROUND, ("Mei", 2)]
    first_tab = "SELECT amount FROM scoring_balance WHERE tab_id = 1 ORDER BY player_id"
    assert laptop.query(first_tab) == [(0,), (0,), (1500,), (-1500,)]
    assert laptop.run("verify").returncode == 0


def test_a_reply_lost_in_mid_queue_doubles_nothing(tablet, laptop):
    pair_and_open_a_table(tablet, laptop)
    with tablet() as page:
        resume(page)
        for name, red in ROUND[:2]:
            declare(page, name, red)
        page.evaluate(DROP_REPLIES)
        laptop.start()
        page.wait_for_function("() => window.hasLostReply")
        declare(page, *ROUND[2])
        assert laptop.wins() == list(ROUND[:2])
    with tablet() as page:
        expect_saved(page)
        resume(page)
        expect_totals(page, Sophea="+9", Mei="+5", Dara="−2", Vuthy="−12")
    assert laptop.wins() == list(ROUND)


def test_a_clash_shows_both_versions_and_takes_the_tablets(tablet, laptop):
    pair_and_open_a_table(tablet, laptop)
    with tablet() as page:
        resume(page)
        declare(page, "Sophea", 3)
        declare(page, "Dara", 5)
    laptop.start()
    laptop.server.type("\n")
    with tablet(laptop.server.next_link(), profile="phone") as phone:
        resume(phone)
        declare(phone, "Sophea", 3)
        declare(phone, "Mei", 4)
        expect_saved(phone)
    with tablet() as page:
        expect(page.locator(".version.ledger .differs")).to_have_text(["Mei: 4 red"])
        expect(page.locator(".version.mine .differs")).to_have_text(["Dara: 5 red"])
        tap(page.get_by_role("button", name="Later"))
        tap(page.get_by_role("button", name="Decide"))
        tap(page.get_by_role("button", name="Mine"))
        expect(page.locator("#effect tr", has_text="Dara")).to_contain_text(
            "−3,500 ៛+3,500 ៛+3,500"
        )
        tap(page.locator("#decide"))
        expect_saved(page)
    assert laptop.wins() == [("Sophea", 3), ("Dara", 5)]


def test_taps_are_handed_over_as_a_file_and_count_once(tablet, laptop, tmp_path):
    pair_and_open_a_table(tablet, laptop)
    file = tmp_path / "taps.txt"
    with tablet() as page:
        resume(page)
        for name, red in ROUND:
            declare(page, name, red)
        tap(page.locator("#logo"))
        tap(page.locator("#hand-over-taps"))
        with page.expect_download() as download:
            tap(page.locator("#save-taps"))
        download.value.save_as(file)
        assert page.locator("#taps-text").input_value() == file.read_text()

    assert "3 taps taken." in laptop.run("import", file).stdout
    assert "Already in the ledger: 3." in laptop.run("import", file).stdout
    laptop.start()
    with tablet() as page:
        expect_saved(page)
    assert laptop.wins() == list(ROUND)


@pytest.mark.parametrize("host", ["localhost"])  # Browsers treat it as they do https.
def test_the_service_worker_opens_the_table_with_an_empty_cache(tablet, laptop):
    with tablet(laptop.server.link) as page:
        set_up(page)
        expect_saved(page)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    laptop.stop()
    with tablet() as page:
        resume(page)
        declare(page, "Mei", 3)
        page.reload()
        expect_totals(page, Mei="+9")
