"""Totals, buy-ins, and choosing a game."""

from django.urls import reverse


def screens(full):
    sitting, off, hearts = (
        reverse("table", args=[one.pk]) for one in (full.sitting, full.off, full.hearts)
    )
    return [
        ("choose-game", "/#new", "#game-row summary", "[name=listed][value='-1']"),
        ("table-sitting", sitting),
        ("chips-sheet", sitting, "#seat-2"),
        ("chips-amount", sitting, "#seat-2", "#cash-out", "[data-key='7']"),
        ("chips-off", off, "#count"),
        (
            "who-plays",
            reverse("table", args=[full.ten_at_poker.pk]),
            *("#terms", "#other-terms", "#game-row summary", "[name=listed]", "#dialog .primary"),
        ),
        ("table-totals", hearts),
        ("totals-pad", hearts, ".seat", "[data-key='7']"),
        (
            "rounds-of-totals",
            reverse("session", args=[full.hearts.pk]) + "?tab=rounds",
            "#round-2 summary",
        ),
        ("correct-sitting", reverse("correct-round", args=[full.sitting.pk, 1])),
    ]
