"""Money, and a night's result and payments."""

from django.urls import reverse

from scoring.money.services import entries
from tests import factories

from .ledger import LONG_NAMES, link_to


def screens(full):
    return [
        ("balances", reverse("balances")),
        ("balances-in-dollars", reverse("balances") + "?in=USD"),
        ("netting", reverse("balances"), "#net"),
        ("leaving", f"{reverse('settle', args=[full.table.pk])}?leaving={full.who}"),
        ("settle", full.settle),
        ("night-tools", full.settle, "#more"),
        ("settle-later", full.settle, "#settle-later"),
        ("why", full.settle, ".line .item", "[id^=why-]", "#dialog summary"),
        ("qr", full.settle, ".line:not(.paid) .item"),
        ("paid", full.settle, ".line.paid .item"),
        ("part", full.settle, ".line .item", "[id^=part-]"),
        ("other-payment", full.settle, "#more", "#pay-other"),
        ("adjustment", full.settle, "#more", "#adjust"),
        ("rate", full.settle, "#more", "#rate"),
        ("shared-cost", full.settle, "#shared-cost"),
        ("cash-step", full.settle, "#more", "#cash-step"),
        ("running-tab", full.running),
        ("undo-carry", full.running, "button[id^=void-]"),
        ("watch-tab", link_to(entries.running_tab("KHR"))),
        ("watch-player", link_to(factories.player(LONG_NAMES[0]))),
        ("opening-balances", full.running, "#more", "#opening"),
        ("paper-book", reverse("balances"), "#money-tools-button", "#paper-book"),
        ("tab-statement", reverse("tab-statement", args=[full.paid.tab_id, full.who])),
        ("statement", reverse("statement", args=[full.who, "KHR"])),
        ("payments", reverse("session", args=[full.paid.pk], query={"tab": "payments"})),
        ("mixed-payments", reverse("session", args=[full.mixed.pk], query={"tab": "payments"})),
        ("mixed-settle", reverse("settle", args=[full.mixed.pk])),
    ]
