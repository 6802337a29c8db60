"""Season, and everything under More."""

from django.urls import reverse

from scoring.exchange.sheets import uploads

from .ledger import LONG_NAMES

FOLDS = ("import", "export", "verify", "time-zone")


def screens(full):
    return [
        *[
            (name, reverse(name))
            for name in (
                "leaderboard",
                "players",
                "rules",
                "check-hand",
                "practice",
                "devices",
                "data",
                "more",
                "circle",
                "spare-key",
                "home-screen",
            )
        ],
        ("seven-cards", reverse("check-hand") + "?card=AH 9S 2D 8C KH KS 3D"),
        ("false-hand", reverse("check-hand") + "?card=AH 9S 2D 8C KH KS 3D 3C"),
        ("practice-deal", reverse("practice"), "main button.primary"),
        ("not-found", "/no-such-page/"),
        ("season-picture", reverse("leaderboard"), "#share"),
        ("season-dates", reverse("leaderboard"), "#choose", "#other-dates"),
        ("import-preview", _waiting_sheet()),
        ("player", full.player),
        ("player-tools", full.player, "#player-tools-button"),
        *[
            (name, full.player, "#player-tools-button", f"#{name}")
            for name in ("rename", "colour", "merge")
        ],
        ("data-unfolded", reverse("data"), *(f"#{name}-fold summary" for name in FOLDS)),
        ("device", reverse("devices"), "main summary"),
        ("set-qr", reverse("set-qr", args=[full.who])),
    ]


def _waiting_sheet():
    rows = f"日期,{LONG_NAMES[0]},សុខា\n2025-01-04,5000៛,-5000៛\n2025-01-11,1,-3\n合计,0,0"
    return reverse("import-sheet", args=[uploads.keep([("2025", rows.encode())])])
