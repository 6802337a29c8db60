import pytest
from django.core.management import CommandError

from scoring.core.writes import Write
from scoring.models import Balance, Declaration, Round, Score, Session, Standing, Terms
from scoring.money.services import adjustments
from tests import factories
from tests.depth import scaled
from tests.exchange.ledgers import figures, live_through

MEI = {"player__name": "Mei"}


@pytest.mark.parametrize("seed", range(scaled(3)))
def test_a_ledger_that_was_only_played_in_passes(command, seed):
    live_through(seed)

    assert command("verify").startswith("The totals of 5 sessions")


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (
            lambda: Standing.objects.filter(**MEI).update(points=6),
            "Mei, points is stored as 6, but the facts give 5.",
        ),
        (lambda: Standing.objects.filter(**MEI).update(statistics={}), "Mei, statistics"),
        (lambda: Score.objects.filter(**MEI).update(money=1), "scores are wrong in round 1"),
        (lambda: Standing.objects.filter(**MEI).delete(), "Mei has no totals"),
        (
            lambda: Balance.objects.filter(tab__is_running=False, **MEI).update(amount=1),
            "Mei, balance is stored as 1 KHR, but the facts give 0 KHR.",
        ),
        (lambda: Balance.objects.filter(tab__is_running=False).delete(), "Mei has no balance"),
        (
            lambda: Balance.objects.filter(tab__is_running=True, **MEI).update(amount=1),
            "Running tab in KHR: Mei, balance",
        ),
        (lambda: Session.objects.update(rounds_played=2), "rounds_played"),
        (lambda: Session.objects.update(last_round=2), "last_round"),
        (lambda: Round.objects.update(brought_forward=[1]), "before round 1"),
    ],
)
def test_a_damaged_total_is_named_and_repair_rebuilds_it(command, damage, named):
    adjustments.carry(write=Write(), tab_id=factories.night().tab_id)
    right = figures()
    damage()

    for _ in range(2):  # Looking changes nothing.
        with pytest.raises(CommandError, match="--repair"):
            command("verify")
        assert named in command.out.getvalue()

    assert "Rebuilt" in command("verify", "--repair")
    assert "match the facts" in command("verify")
    assert figures() == right


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda: Declaration.objects.filter(place=0).update(cards="AH"), "Round 1: A hand has 8"),
        (lambda: Round.objects.update(number=2), "A round is missing"),
        (lambda: Session.objects.update(roster=[]), "damaged"),
        (lambda: Terms.objects.update(rules={"jokers": True}), "damaged"),
    ],
)
def test_impossible_facts_are_named_and_repair_does_not_pretend(command, damage, named):
    factories.night()
    damage()

    with pytest.raises(CommandError, match="no repair can mend"):
        command("verify", "--repair")

    assert named in command.out.getvalue()
