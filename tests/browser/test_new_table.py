"""New table, and how players and days look on the device."""

import pytest
from django.templatetags.static import static
from django.utils import translation
from playwright.sync_api import expect

from scoring.core.players import players_named
from scoring.formatting import dates, looks
from tests.factories import night, pad_terms, start, switch

from .player import expect_saved, open_table, seat, seat_players, tap

GRANDMOTHERS = ("លោកយាយ ស្រីពេជ្រចិន្តា", "លោកយាយ ស្រីមុំចិន្តា")
UNCLE_AND_AUNT = ("欧阳建国叔叔", "欧阳建国婶婶")


def test_it_fits_a_phone_with_eight_known_players_and_remembers_last_time(open_page):
    night(("Kosal", "Bopha", "Rith", "Tevy"))
    night(stake=1000)
    page = open_page(size=(390, 844))
    page.goto("/new/")
    for name in ("Mei", "Kosal"):
        tap(page.locator(".known button", has_text=name))
    expect(page.locator(".faces button")).to_have_count(8)
    expect(page.locator("#stake-said")).to_have_text("1,000 ៛ a point")
    expect(page.locator("#for-money")).to_be_hidden()
    expect(page.locator("#start")).to_have_text("Start with 2 players")
    assert page.evaluate("document.documentElement.scrollHeight") == 844
    tap(page.locator("#start"))
    expect(page.locator(".seat .name")).to_have_text(["Mei", "Kosal"])


@pytest.mark.parametrize(
    ("answer", "terms"), [("No", "Points only"), ("Yes, dollars", "$0.25 a point")]
)
def test_the_first_time_it_asks_whether_they_play_for_money(open_page, answer, terms):
    page = open_page(size=(390, 844))
    page.goto("/new/")
    seat_players(page, ["Dara", "Mei"])
    expect(page.locator("#stake-said")).to_have_text("Do you play for money?")
    tap(page.get_by_role("button", name=answer, exact=True))
    if answer != "No":
        page.keyboard.type("0.25")
    expect(page.locator("#stake-said")).to_have_text(terms)
    tap(page.locator("#start"))
    expect(page.locator("#terms")).to_contain_text(terms)


def test_a_player_has_the_servers_colour_and_no_two_at_a_table_share_one(open_page):
    everyone = players_named(f"P{number}" for number in range(14))
    seated = [everyone[place] for place in (13, 12, 1, 0, 8)]
    page = open_table(open_page, start([one.name for one in seated]))
    colours = [looks.colour_of(one, seated) for one in seated]
    assert len(set(colours)) == 5
    assert colours[2:] == [looks.own_colour(one) for one in seated[2:]]
    for one, colour in zip(seated, colours, strict=True):
        expect(page.locator(f".seat.colour-{colour} .name")).to_have_text(one.name)


def test_names_that_begin_alike_keep_the_part_that_differs(open_page):
    page = open_table(open_page, switch(start((*GRANDMOTHERS, *UNCLE_AND_AUNT)), pad_terms()))
    tap(seat(page, "叔叔"))
    tap(page.locator("#way-winner"))
    expect(page.locator(".payers .button")).to_contain_text(["ពេជ្រ", "មុំ", "婶婶"])
    names = [*GRANDMOTHERS, *UNCLE_AND_AUNT, "Mei Lin Senior A", "Mei Lin Senior B", "Mei Lin"]
    for room in range(4, 25):
        shown = page.evaluate(
            """async ([module, names, room]) => {
              const { shorten } = await import(module);
              return names.map((name) => shorten(name, room, names));
            }""",
            [static("scoring/table/drawing/format.js"), names, room],
        )
        assert len(set(shown)) == len(names), shown


@pytest.mark.parametrize(("browser_language", "language"), [("km", "km"), ("zh-CN", "zh-hans")])
def test_the_device_writes_a_day_as_the_server_does(open_page, browser_language, language):
    session = start()
    page = open_page(language=browser_language, timezone_id="UTC")
    page.goto("/")
    with translation.override(language):
        written = dates.day_and_clock(session.started_at, session.started_at.tzinfo)
    expect(page.locator(".hero small")).to_contain_text(written)


def test_the_screen_is_kept_awake_where_only_a_tap_may_ask(open_page):
    page = open_page()
    page.add_init_script(
        """window.locks = 0;
        navigator.wakeLock = { request: async () => {
          if (!window.event?.isTrusted || window.event.type !== "click") throw new Error("No tap");
          window.locks += 1;
          return { released: false };
        } };"""
    )
    page.goto(f"/sessions/{start().pk}/table/")
    expect_saved(page)
    assert page.evaluate("locks") == 0
    tap(seat(page, "Mei"))
    tap(page.locator("#pad-self-drawn"))
    assert page.evaluate("locks") == 1
