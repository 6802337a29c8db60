from playwright.sync_api import expect

from scoring.models import Ledger, Standing
from tests import factories
from tests.exchange.ledgers import FIXTURES, figures, start_afresh


def test_a_backup_is_downloaded_and_restored_into_an_empty_ledger(open_page):
    factories.night()
    before, page = figures(), open_page()
    page.goto("/data/")

    with page.expect_download() as download:
        page.click("#download-backup")
    assert download.value.suggested_filename.endswith("-backup.bitledger")
    # The page cannot know whether the browser kept the file.
    expect(page.locator(".download-note")).to_contain_text("Chrome may block it")
    expect(page.locator("#announcer")).not_to_contain_text("Saved")
    start_afresh()
    page.reload()
    page.set_input_files("#backup-file", download.value.path())
    page.click("#restore")

    expect(page.locator("#result")).to_contain_text("1 night restored")
    expect(page.locator("#result")).to_be_focused()
    assert figures() == before


def test_a_session_is_imported_and_a_damaged_total_found_and_rebuilt(open_page):
    page = open_page()
    page.goto("/data/")
    page.click("#import-fold summary")
    page.set_input_files("#session-files", FIXTURES / "session-1.json")
    page.click("#import")
    expect(page.locator("#result")).to_contain_text("1 night imported")
    Standing.objects.filter(player__name="Dara").update(points=0)

    page.click("#verify-fold summary")
    page.click("#verify")
    expect(page.locator("#result")).to_contain_text("Dara, points is stored as 0")
    page.click("#repair")

    expect(page.locator("#result")).to_contain_text("rebuilt")
    assert Standing.objects.get(player__name="Dara").points == -17


def test_a_slow_download_shows_that_it_is_working_and_says_if_it_fails(open_page):
    factories.night()
    page, held = open_page(), []
    page.route("**/sessions.zip", lambda route: held.append(route))
    page.goto("/data/")
    page.click("#export-fold summary")
    button = page.locator("#download-sessions")

    with page.expect_request("**/sessions.zip"):
        button.click()
    expect(button).to_have_text("Working…")
    held[0].abort()

    expect(page.locator("#notice")).to_contain_text("did not answer")
    expect(button).to_have_text("All nights (zip)")


def test_the_time_zone_is_changed(open_page):
    page = open_page()
    page.goto("/data/")

    page.click("#time-zone-fold summary")
    page.select_option("#id_time_zone", "Asia/Phnom_Penh")
    page.click("#save-time-zone")

    expect(page.locator("#time-there")).to_contain_text("Asia/Phnom_Penh")
    assert Ledger.load().time_zone == "Asia/Phnom_Penh"
