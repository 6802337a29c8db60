"""Fourteen people at three tables, one of them out of reach, settle once."""

from playwright.sync_api import expect

from scoring.models import Gathering, Session
from tests.factories import balances, player, start

from .player import (
    declare,
    expect_saved,
    open_table,
    pay_every_line,
    seat,
    seat_players,
    tap,
    unfold,
)
from .test_two_devices import cut_off, reconnect

PORCH = ("Dara", "Sophea", "Mei", "Vuthy", "Rith")
KITCHEN = ("Kosal", "Bopha", "Jun", "Lina")
GARDEN = ("Tevy", "Sokha", "Chan", "Nary", "Pich")
#: At 500 a point, a win takes its red count from each of the others at its table.
WON = {
    **dict.fromkeys(("Dara", "Sophea", "Vuthy"), -1500),
    **{"Mei": 6000, "Rith": -1500 + 8000},
    **{"Kosal": 3000 - 2000, **dict.fromkeys(("Bopha", "Jun", "Lina"), -1000 - 2000)},
    **{"Tevy": 10_000 - 500, "Sokha": -2500 + 2000},
    **dict.fromkeys(("Chan", "Nary", "Pich"), -2500 - 500),
}


def add_table(page, name, players):
    tap(page.locator("#more"))
    tap(page.locator("#add-table"))
    seat_players(page, players)
    unfold(page, "date")
    page.locator("#id_name").fill(name)
    tap(page.locator("#start"))
    expect(seat(page, players[0])).to_be_visible()


def test_fourteen_people_at_three_tables_settle_once(open_page):
    session = start(PORCH, name="Porch", play="single")
    porch, kitchen, garden = (open_table(open_page, session) for _ in range(3))
    add_table(kitchen, "Kitchen", KITCHEN)
    expect_saved(kitchen)
    cut_off(garden)
    add_table(garden, "Garden", GARDEN)
    declare(garden, "Tevy", 5)
    declare(garden, "Sokha", 1)
    declare(porch, "Mei", 3)
    declare(kitchen, "Kosal", 2)
    expect_saved(porch)

    tap(kitchen.locator("#seats"))
    expect(kitchen.locator(".known button", has_text="Rith")).to_contain_text("At Porch")
    tap(kitchen.locator(".known button", has_text="Rith"))
    tap(kitchen.locator("#dialog .primary"))
    expect(seat(porch, "Rith")).to_have_count(0)
    expect(porch.locator(".chips")).not_to_contain_text("Rith")
    declare(kitchen, "Rith", 4)
    expect(seat(kitchen, "Rith")).to_contain_text("All tables +6,500")

    tap(garden.locator("#end"))
    expect(garden.locator("main")).to_contain_text("settles with the whole gathering")
    expect(garden.locator(".pay")).to_have_count(0)
    reconnect(garden)
    expect_saved(garden)
    expect_saved(kitchen)
    gathering = Gathering.objects.get()
    assert balances(gathering.tab) == WON

    # The first request of a page that has no token yet.
    tap(porch.locator("#more"))
    tap(porch.locator("#shared-cost"))
    porch.locator("#id_payer").select_option(label="Dara")
    porch.locator("#id_amount").fill("20000")
    tap(porch.locator("[data-plus]"))
    porch.keyboard.type("8000")
    porch.locator("#id_note").fill("Food")
    expect(porch.locator("#preview .scores span")).to_have_count(14)
    expect(porch.locator("form.unanswered")).to_have_count(0)
    tap(porch.locator("#dialog .primary"))
    expect(porch.locator("#dialog")).to_be_hidden()
    owed = {name: won - 2000 + 28_000 * (name == "Dara") for name, won in WON.items()}
    assert balances(gathering.tab) == owed

    tap(porch.locator("#more"))
    tap(porch.locator("#gathering"))
    porch.taps = 0
    tap(porch.locator(f"#person-{player('Jun').pk}"))
    tap(porch.locator("#dialog summary"))
    tap(porch.get_by_role("button", name="A free chair"))
    expect(porch.locator(f"#person-{player('Jun').pk}")).to_contain_text("Porch")
    assert porch.taps == 3

    tap(porch.locator(f"#session-{session.pk}"))
    for page in (kitchen, porch):
        tap(page.locator("#end"))
        page.wait_for_url("**/gatherings/*/settle/")
    assert not Session.objects.filter(ended_at=None).exists()
    # Tevy's 7,500 and Rith's 4,500 each match two debts, so the 14 fall into three groups.
    expect(porch.locator(".line")).to_have_count(14 - 3)
    pay_every_line(porch)
    expect(kitchen.locator("main")).to_contain_text("Everyone is square.")
    assert balances(gathering.tab) == {}
