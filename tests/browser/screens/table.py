"""Play: Home, New table, the table and its pads."""

from django.urls import reverse


def screens(full):
    return [
        *[(name, reverse(name)) for name in ("home", "set-up")],
        *[
            (f"table-{seats}", reverse("table", args=[one.pk]))
            for seats, one in full.small_tables.items()
        ],
        ("switcher", "/", "#switch-circle"),
        ("menu", "/#new", "#menu-button"),
        (
            "set-up-next",
            f"{reverse('set-up')}?after={full.table.pk}",
            "#rules-row summary",
            "#switches summary",
        ),
        ("table-5", full.at_table),
        ("table-ended", reverse("table", args=[full.paid.pk])),
        ("pad", full.at_table, ".seat.card"),
        (
            "pad-opening",
            reverse("table", args=[full.small_tables[4].pk]),
            ".seat:has(.tag.gold)",
            "#pad-rest",
        ),
        ("enter-hand", full.at_table, ".seat.card", "#pad-rest", "#enter-hand", ".picker"),
        ("penalty", full.at_table, ".seat.card", "#pad-rest", "#penalty"),
        ("table-mixed", full.at_pad),
        ("table-bench", full.at_pad, ".bench [data-do=pick]"),
        ("table-10", reverse("table", args=[full.ten_at_poker.pk])),
        ("finishing-order", full.at_pad, ".seat"),
        ("one-winner", full.at_pad, ".seat", "#way-winner", "[data-key='5']"),
        ("amounts", full.at_pad, ".seat", "#way-amounts", "[data-key='7']"),
        ("terms", full.at_pad, "#terms"),
        ("other-terms", full.at_pad, "#terms", "#other-terms"),
        ("more", full.at_table, "#more"),
        ("seats", full.at_table, "#seats"),
        ("watch-link", full.at_table, "#more", "#share-watch", "#shared-link"),
        ("watch", reverse("watch", args=[full.token])),
        ("watch-tv", reverse("watch", args=[full.token]) + "?tv"),
    ]
