"""Past nights, rounds and corrections."""

from django.urls import reverse


def screens(full):
    def rounds(night):
        return f"{reverse('session', args=[night.pk])}?tab=rounds"

    first_round = reverse("correct-round", args=[full.paid.pk, 1])
    folds = (".seldom summary", ".spare summary", "#seating summary", "#void summary")
    return [
        ("history-find", reverse("history"), "#find summary"),
        ("round", rounds(full.paid), "#round-1 summary", "#round-5 summary"),
        ("round-of-nine", rounds(full.mixed), "#round-1 summary", "#round-3 summary"),
        ("round-of-ten", rounds(full.ten_at_poker), "#round-1 summary"),
        ("ledger-log", reverse("ledger-log")),
        ("session-log", reverse("session-log", args=[full.paid.pk])),
        ("correct-round", first_round, "[name=drawn-0]", *folds),
        ("correct-incidents", reverse("correct-round", args=[full.mixed.pk, 1])),
        ("correct-scores", reverse("correct-round", args=[full.mixed.pk, 3])),
        ("correct-money", reverse("correct-round", args=[full.ten_at_poker.pk, 1])),
        ("correct-terms", reverse("correct-terms", args=[full.mixed.pk, 2])),
        ("replace-player", reverse("replace-player", args=[full.mixed.pk])),
        ("add-round", reverse("add-round", args=[full.paid.pk])),
        ("correct-session", reverse("correct-session", args=[full.paid.pk]), "summary"),
    ]
