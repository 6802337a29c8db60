from playwright.sync_api import expect

from scoring.formatting.looks import own_colour
from tests.factories import night, player

from .player import tap


def test_a_player_is_found_from_more_and_changes_colour_and_is_archived(open_page):
    night()
    other = (own_colour(player("Mei")) + 6) % 12
    page = open_page(size=(390, 844))
    page.goto("/more/")
    tap(page.get_by_role("link", name="Players", exact=True))
    tap(page.get_by_role("link", name="Mei"))

    for control in ("#player-tools-button", "#colour", f"#colour-{other}"):
        tap(page.locator(control))
    expect(page.locator("header .avatar")).to_have_class(f"avatar colour-{other}")
    for control in ("#player-tools-button", "#archive"):
        tap(page.locator(control))
    expect(page.locator("header")).to_contain_text("Archived")
    tap(page.locator("#player-link"))

    expect(page.locator("#dialog")).to_contain_text("sees only Mei’s debts")
    assert (player("Mei").colour, player("Mei").archived) == (other, True)
