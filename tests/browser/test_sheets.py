from playwright.sync_api import expect

from scoring.models import Player, Session

CELLS = """Date\tDarra\tMei\tសុខា
4 Jan 2025\t12,000\t-5,000\t-7,000
11 Jan 2025\t-3,000\t8,000\t-5,000"""


def test_a_sheet_is_pasted_and_its_nights_reach_history_and_the_season(open_page):
    Player.objects.create(name="Dara")
    page = open_page()
    page.goto("/data/")
    page.click("#import-fold summary")
    # Longer than a form's own fields may be.
    page.fill("#pasted", CELLS + ("\n" + "\t" * 999) * 300)
    page.click("#import")

    page.select_option("#id_currency", "KHR")
    expect(page.locator("#totals")).to_contain_text("Darra New Looks like Dara")
    page.get_by_role("button", name="Dara", exact=True).click()
    expect(page.locator("#totals tbody tr").first).to_have_text("Dara +9,000 ៛")
    assert not Session.objects.exists()
    page.click("#confirm")

    page.locator("#result").get_by_role("link", name="Past nights").click()
    expect(page.locator("main")).to_contain_text("Jan 4, 2025")
    expect(page.locator("main")).to_contain_text("Jan 11, 2025")
    page.goto("/leaderboard/")
    expect(page.locator(".podium li")).to_have_text(
        ["1 Dara +9,000 ៛", "2 Mei +3,000 ៛", "3 សុខា −12,000 ៛"]
    )
    page.click("#share")
    expect(page.locator("chat-picture img")).to_be_visible()
    assert sorted(Player.objects.values_list("name", flat=True)) == ["Dara", "Mei", "សុខា"]
