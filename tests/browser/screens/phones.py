"""Players' own phones, and what a scorekeeper sees of them."""

from django.urls import reverse

from bitledger.access import devices, phones
from scoring.core.writes import Write
from scoring.models import Claim
from scoring.money.services import claims, payments
from scoring.play.services import enquiries

from .ledger import LONG_NAMES

#: The cookies of a player's phone, and of one that waits to be let in.
PLAYERS, WAITING = "players_phone", "phone_that_waits"


def screens(full):
    plan = payments.current_plan(full.paid.tab)
    line = next(one for one in plan.lines if one.due)
    claims.say_paid(write=Write(), line_id=line.pk, amount=1000, currency="KHR", method="cash")
    enquiries.ask(
        write=Write(),
        session_id=full.paid.pk,
        round_key=full.paid.rounds.first().pk,
        player=line.payer,
        note=LONG_NAMES[2],
    )
    devices.admit(player=line.payer, secret=PLAYERS)
    phones.ask(line.payer.pk, user_agent="", secret=WAITING)
    return [
        ("invite", reverse("more"), "#invite"),
        ("player-code", full.player, "#player-code"),
        ("answer", reverse("home"), "#ledger [hx-get*=questions]"),
    ]


def phone_screens():
    me, night = reverse("me"), Claim.objects.get().tab.session
    return [
        ("me", me),
        ("me-part", me, ".to-pay [data-dialog]", "#claim-part"),
        ("me-more", reverse("more"), "#own-link"),
        ("me-money", reverse("balances")),
        ("me-ask", reverse("session", args=[night.pk]) + "?tab=rounds", "#ask-1"),
    ]


def waiting_screens():
    return [
        ("me-waiting", reverse("waiting")),
        ("me-join", reverse("join", args=[phones.invite_token()]) + "?again"),
    ]
