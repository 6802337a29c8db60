"""Past nights, rounds and corrections."""

from django.urls import reverse


def screens(full):
    return [
        *[(name, reverse(name)) for name in ("history", "ledger-log")],
        ("session-log", reverse("session-log", args=[full.paid.pk])),
        ("correct-round", reverse("correct-round", args=[full.paid.pk, 1]), "[name=drawn-0]"),
        ("correct-incidents", reverse("correct-round", args=[full.mixed.pk, 1])),
        ("correct-scores", reverse("correct-round", args=[full.mixed.pk, 3])),
        ("correct-terms", reverse("correct-terms", args=[full.mixed.pk, 2])),
        ("replace-player", reverse("replace-player", args=[full.mixed.pk])),
        ("add-round", reverse("add-round", args=[full.paid.pk])),
        ("correct-session", reverse("correct-session", args=[full.paid.pk])),
    ]
