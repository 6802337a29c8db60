"""Short ways to reach a state of the ledger, through the real services."""

from dataclasses import replace

from django.db import transaction

from scoring.base.names import name_key
from scoring.core.standings import totals_of
from scoring.core.writes import Write
from scoring.games.make_ten.facts import make_ten_terms, win_record
from scoring.games.rounds import stored_rounds
from scoring.models import Player, Session
from scoring.models.records import Move, TermsRecord
from scoring.money.selectors.tabs import balances_of
from scoring.money.services import payments
from scoring.play.services import corrections, gatherings, seating, sessions, steps
from scoring.play.services.open_round import OpenRound
from scoring.rules import HouseRules, IncidentKind, Win

FOUR = ("Dara", "Sophea", "Mei", "Vuthy")


def player(name):
    return Player.current().get(key=name_key(name))


def fresh(session):
    return Session.objects.select_related("tab").get(pk=session.pk)


def terms(variant="classic", stake=500, **switches):
    return make_ten_terms(HouseRules.preset(variant, **switches), stake)


def pad_terms(name="Tien Len", stake=500):
    return TermsRecord("score-pad", name, stake=stake)


def totals_terms(name="Hearts", stake=10, **rules):
    return TermsRecord("totals", name, rules, stake)


def chips_terms(name="Poker", buy_in=2000):
    return TermsRecord("buy-ins", name, {"buy_in": buy_in})


def start_game(terms, names=FOUR, currency="USD"):
    change = sessions.start_session(write=Write(), names=names, terms=terms, currency=currency)
    return fresh(change.session)


def move(kind, *names, **values):
    return Move.from_json({"kind": kind, "players": names, **values}, lambda name: player(name).pk)


@transaction.atomic
def moves(session, *made):
    current = OpenRound.lock(session.pk, Write())
    current.save(Write(), steps.moves_step(current, made))
    return fresh(session)


@transaction.atomic
def end_match(session):
    current = OpenRound.lock(session.pk, Write())
    current.save(Write(), steps.amend_step(current, current.number - 1, [move("ends_match")]))
    return fresh(session)


def start(
    names=FOUR, *, variant="classic", currency="KHR", stake=500, name="", bench=(), **switches
):
    """An open table at which the first of `names` deals."""
    change = sessions.start_session(
        write=Write(),
        names=names,
        dealer=names[0],
        bench=bench,
        terms=terms(variant, stake if currency else 0, **switches),
        currency=currency,
        name=name,
    )
    return fresh(change.session)


def win(session, name, red=None, **more):
    won = win_record(Win(player(name).pk, red, **more))
    steps.record_win(write=Write(), session_id=session.pk, win=won)
    return fresh(session)


def incident(session, name, points=0):
    """A penalty, or without points someone let off the round."""
    kind, player_id = IncidentKind("penalty" if points else "left"), player(name).pk
    steps.record_incident(
        write=Write(), session_id=session.pk, kind=kind, player_id=player_id, points=points
    )
    return fresh(session)


def scores(session, **by_name):
    by_id = {player(name).pk: points for name, points in by_name.items()}
    steps.record_scores(write=Write(), session_id=session.pk, scores=by_id)
    return fresh(session)


def switch(session, new_terms, when=None):
    seating.change_terms(write=Write(), session_id=session.pk, terms=new_terms, when=when)
    return fresh(session)


def correct(session, describe):
    corrections.correct(write=Write(), session_id=session.pk, describe=describe)
    return fresh(session)


def session_correction(*, stake=None, rules=None, **settings):
    """Describes a correction of the whole session. `rules` are for its rounds of make ten."""

    def change_terms(old):
        if rules and old.game == "make-ten":
            old = make_ten_terms(rules, old.stake)
        return old if stake is None else replace(old, stake=stake)

    return lambda locked: corrections.corrected_session(locked, change_terms, **settings)


def correct_session(session, **changes):
    return correct(session, session_correction(**changes))


def open_round(session):
    """As the engine sees it."""
    session = fresh(session)
    return stored_rounds(session, session.last_round)[0].score.detail


def end(session):
    sessions.end_session(write=Write(), session_id=session.pk)
    return fresh(session)


def night(names=FOUR, **options):
    """An ended session of one round, won with 3, 4 and 5: −2, +9, +5 and −12 in seat order."""
    session = start(names, **options)
    for name, red in ((names[1], 3), (names[2], 4), (names[0], 5)):
        win(session, name, red)
    return end(session)


def gather(*tables, name="New Year"):
    gatherings.gather(write=Write(), session_ids=[table.pk for table in tables], name=name)
    return fresh(tables[0]).gathering


def points(session):
    return {one.player.name: one.points for one in totals_of(fresh(session)).players.values()}


def balances(tab):
    return {who.name: amount for who, amount in balances_of(tab).items() if amount}


def plan(tab):
    """The tab's plan as (payer, payee, due)."""
    return [(one.payer.name, one.payee.name, one.due) for one in payments.current_plan(tab).lines]
