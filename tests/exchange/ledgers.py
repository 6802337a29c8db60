"""Session files and ledgers to exchange."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from django.apps import apps
from django.db import connection, transaction

from scoring.base.refusals import Refusal
from scoring.core import ledger
from scoring.core.players import players_named
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.exchange.backup.file import write_backup
from scoring.exchange.sessions.exporting import export_one
from scoring.exchange.sessions.importing import import_sessions
from scoring.exchange.sources import Source
from scoring.games.make_ten.facts import win_record
from scoring.models import Entry, Player, Session, Tab
from scoring.money.services import adjustments, claims, entries, payments, presence, qrs
from scoring.play.services import corrections, enquiries, seating, sessions, steps, undo
from scoring.rules import HouseRules, Opening, Win, read_cards
from tests import factories

FIXTURES = Path(__file__).parent.parent / "fixtures"
NAMES = ("Dara", "សុភា", "美玲", "=1+1", "O'Neil", "<b>Bo</b>")
HAND = "10H 10S 2D 8C 4H 6D 5H 5S"
WINS = [{"player": "B", "red": 3}, {"player": "C", "red": 4}, {"player": "A", "red": 5}]


def session_file(**keys):
    """The 3, 4, 5 round as a file's bytes, with any top-level key changed."""
    plain = {"format": "bitledger-session/1", "players": list("ABCD"), "rounds": [{"wins": WINS}]}
    return json.dumps(plain | keys, ensure_ascii=False).encode()


def imported(*files):
    sources = [Source(f"{n}.json", lambda data=data: data) for n, data in enumerate(files, 1)]
    return import_sessions(sources)


def exported(session):
    return export_one(session.pk)[1]


def backed_up():
    write_backup(file := BytesIO())
    return file.getvalue()


def every_row():
    """The whole ledger. Nothing refers to a standing or a score, so its id is of no account."""
    rows = {
        model.__name__: list(model.objects.order_by("pk").values())
        for model in apps.get_app_config("scoring").get_models()
    }
    for derived in ("Standing", "Score"):
        rows[derived] = sorted(json.dumps(row | {"id": 0}, sort_keys=True) for row in rows[derived])
    return rows


def start_afresh():
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("UPDATE bitledger_device SET player_id = NULL")
        for model in apps.get_app_config("scoring").get_models():
            cursor.execute(f"DELETE FROM {model._meta.db_table}")


def live_through(seed, *, carries=True):
    """A few nights of whatever a table can do, in an order that `seed` decides."""
    dice = random.Random(seed)
    ledger.set_time_zone(write=Write(), time_zone="Asia/Phnom_Penh")
    for currency in ("KHR", "USD", ""):
        variant = dice.choice(["classic", "revised"])
        session = factories.start(dice.sample(NAMES, 4), variant=variant, currency=currency)
        for action in dice.choices(_ACTIONS, k=30):
            with suppress(Refusal):
                action(dice, factories.fresh(session))
        with suppress(Refusal):
            if dice.random() < 0.6:
                factories.end(session)
                if carries:
                    adjustments.carry(write=Write(), tab_id=session.tab_id)
    if carries:
        tab = factories.gather(factories.night(NAMES[:4]), factories.night(NAMES[2:])).tab
        presence.set_host(write=Write(), tab_id=tab.pk, name="Auntie")
        line = payments.current_plan(Tab.objects.get(pk=tab.pk)).lines[0]
        claims.say_paid(write=Write(), line_id=line.pk, amount=100, currency="KHR")
        played = tab.gathering.tables.earliest("pk").rounds.get()
        asked = {"round_key": played.pk, "player": line.payer, "note": "Sure?"}
        enquiries.ask(write=Write(), session_id=played.session_id, **asked)
    sessions.set_watch_link(write=Write(), session_id=session.pk, on=True)
    picture = bytes(range(256))
    qrs.set_payment_qr(write=Write(), player_id=session.roster[0], currency="KHR", png=picture)


def _win(dice, session):
    hands = [{"red": dice.randint(0, 8)}] * 4
    hand = dice.choice([*hands, {"cards": read_cards(HAND)}, {"opening": Opening.ONE_COLOUR}])
    winner, self_drawn = dice.choice(session.roster), dice.random() < 0.3
    win = win_record(Win(winner, self_drawn=self_drawn, **hand))
    steps.record_win(write=Write(), session_id=session.pk, win=win)


def _run_out(dice, session):
    steps.run_out(write=Write(), session_id=session.pk)


def _incident(dice, session):
    name = Player.objects.get(pk=dice.choice(session.roster)).name
    factories.incident(session, name, dice.choice([0, 5, 100]))


def _change_terms(dice, session):
    stake = dice.choice([1, 200, 1000]) if session.currency else 0
    choices = [factories.terms("revised", stake), factories.terms(stake=stake)]
    factories.switch(session, dice.choice([*choices, factories.pad_terms("=ទៀនឡេន", stake)]))


def _scores(dice, session):
    first, second, *others = read_rounds(session, session.last_round)[0].seats
    scores = {first: 3, second: -3} | dict.fromkeys(others, 0)
    payouts = dice.choice([(), (3, -3)])
    steps.record_scores(write=Write(), session_id=session.pk, scores=scores, payouts=payouts)


def _reseat(dice, session):
    names = dice.sample(NAMES, dice.randint(2, 5))
    seating.change_seats(
        write=Write(), session_id=session.pk, names=names, dealer=dice.choice(["", names[1]])
    )


def _undo(dice, session):
    dice.choice([undo.undo, undo.undo, undo.redo])(write=Write(), session_id=session.pk)


def _void_play(dice, session):
    number = dice.randint(1, session.last_round)
    [record] = read_rounds(session, number, number)
    wins = tuple(replace(win, voided=dice.random() < 0.5) for win in record.wins)
    changed = replace(record, wins=wins, voided=dice.random() < 0.4)
    factories.correct(session, lambda _: corrections.corrected_round(session, number, changed))


def _correct_session(dice, session):
    settings = dice.choice(
        [
            {"name": "ចូលឆ្នាំ / 新年"},
            {"voided": dice.random() < 0.3},
            {"rules": HouseRules.preset("revised", play="single")},
            {"currency": "CNY", "stake": 25},
        ]
    )
    factories.correct_session(session, **settings)


def _pay(dice, session):
    for line in payments.current_plan(session.tab).unpaid[:1]:
        handover = payments.Handover(dice.randint(1, line.due), "cash", "-half")
        if session.currency == "KHR" and handover.amount >= 4000:
            handover = replace(handover, dollar_cents=100, rate=4000)
        payments.pay_line(write=Write(), line_id=line.pk, handover=handover)


def _adjust(dice, session):
    one, *others = players_named(dice.sample(NAMES, 3))
    changes = adjustments.each_gives(one, others, dice.randint(1, 900))
    adjustments.adjust(write=Write(), tab_id=session.tab_id, changes=changes, note="Fine")


def _void_entry(dice, session):
    if entry := Entry.objects.filter(tab=session.tab, voided_at=None).last():
        entries.void_entry(write=Write(), entry_id=entry.pk)


_ACTIONS = [
    *[_win] * 8,
    *(_incident, _incident, _change_terms, _change_terms, _scores, _scores, _scores),
    *(_run_out, _reseat, _undo, _void_play, _correct_session, _pay, _pay, _adjust, _void_entry),
]


def figures():
    """Every score and balance, by names, as two ledgers can be compared."""
    return {
        session.uid: (
            factories.points(session),
            factories.balances(session.tab),
            (session.last_round, session.rounds_played, session.is_open),
        )
        for session in Session.objects.select_related("tab")
    }
