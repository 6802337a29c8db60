"""A ledger that is as full as they get."""

import io

import segno
from django.urls import reverse

from scoring.core.writes import Write
from scoring.money.selectors.links import links_to
from scoring.money.services import adjustments, links, payments, qrs
from scoring.money.services.payments import Handover
from scoring.play.services import seating, sessions, steps, undo
from scoring.rules import read_cards
from tests import factories

#: Two pairs that begin alike, and one that would be markup.
LONG_NAMES = (
    "លោកយាយ ស្រីពេជ្រចិន្តា",
    "欧阳建国叔叔",
    "<b>Max</b> O'Featherstonehaugh",
    "លោកយាយ ស្រីមុំចិន្តា",
    "欧阳建国婶婶",
)


class FullLedger:
    def __init__(self):
        self.paid, self.table = _paid_night(), _table_in_mid_round()
        self.mixed = factories.end(_mixed_night())
        self.at_pad = reverse("table", args=[_mixed_night().pk])
        self.who = factories.player(LONG_NAMES[0]).pk
        self.token = factories.fresh(self.table).watch_token
        self.at_table = reverse("table", args=[self.table.pk])
        self.settle = reverse("settle", args=[self.paid.pk])
        self.running = reverse("running-tab", args=["KHR"])
        self.player = reverse("player", args=[self.who])
        self.small_tables = {seats: _small_table(seats) for seats in (2, 3, 4)}
        self.ten_at_poker = _ten_at_poker()
        self.sitting, self.off, self.hearts = _sitting(), _sitting(is_counted=True), _hearts()


def link_to(subject):
    links.make_link(write=Write(), subject=subject)
    return reverse("watch-money", args=[links_to(subject).get().token])


def _play(session, rounds):
    for number in range(rounds):
        for turn in range(3):
            red = (number * 3 + turn * 5 + 1) % 9
            factories.win(
                session, LONG_NAMES[(number // 2 + turn * 2) % 5], red, self_drawn=turn == 1
            )
        steps.run_out(write=Write(), session_id=session.pk)


def _paid_night():
    carried = factories.night(LONG_NAMES[:4], stake=50_000)
    adjustments.carry(write=Write(), tab_id=carried.tab_id)
    factories.night(("Dara", "Darah", "Mei", "Vuthy"), currency="USD", stake=25)

    session = factories.start(LONG_NAMES, stake=5000, name="ល្ងាចថ្ងៃសុក្រ at Auntie’s")
    _play(session, 4)
    factories.win(session, LONG_NAMES[0], cards=read_cards("10H 10S 2D 8C 4H 6D 5H 5S"))
    factories.end(session)
    factories.correct_session(session, stake=6000)
    first, *_, last = payments.current_plan(session.tab).lines
    payments.pay_line(write=Write(), line_id=last.pk)
    handover = Handover(9000, "cash", "from the tin", dollar_cents=200, rate=4000)
    payments.pay_line(write=Write(), line_id=first.pk, handover=handover)
    picture = io.BytesIO()
    segno.make("pay me", micro=False).save(picture, "png", scale=12)
    qrs.set_payment_qr(
        write=Write(), player_id=first.payee.pk, currency="KHR", png=picture.getvalue()
    )
    return factories.fresh(session)


def _mixed_night():
    """Nine players, a penalty, a raised stake and another game."""
    session = factories.start(LONG_NAMES, play="single")
    factories.incident(session, LONG_NAMES[1], 5)
    factories.incident(session, LONG_NAMES[2])
    factories.win(session, LONG_NAMES[0], 4)
    factories.switch(session, factories.terms("revised", 1000, play="single"))
    factories.win(session, LONG_NAMES[0], 6)
    factories.switch(session, factories.pad_terms("ទៀនឡេន", 2000))
    seating.change_seats(write=Write(), session_id=session.pk, names=factories.FOUR)
    factories.scores(session, Dara=2, Sophea=1, Mei=-1, Vuthy=-2)
    return session


def _ten_at_poker():
    session = factories.switch(factories.start(currency="USD"), factories.pad_terms("ប៉ូកឃ័រ", 1))
    names = [*LONG_NAMES, *factories.FOUR, "Darah"]
    seating.change_seats(write=Write(), session_id=session.pk, names=names)
    return factories.scores(session, **dict(zip(names, [12345, -12345] * 5, strict=True)))


def _sitting(*, is_counted=False):
    names, move = [*LONG_NAMES, "Dara"], factories.move
    outs = [3550, 0, 12000, 0, 0, 950] if is_counted else [3550]
    return factories.moves(
        factories.start_game(factories.chips_terms(), names),
        move("buy_in", *names, amount=2000),
        move("banker", "Dara"),
        move("buy_in", names[1], amount=4000),
        *(move("cash_out", name, amount=out) for name, out in zip(names, outs, strict=False)),
    )


def _hearts():
    terms = factories.totals_terms(best="lowest", target=100)
    session = factories.start_game(terms, LONG_NAMES)
    for scores in ((0, 13, 4, 9, 0), (26, 91, 0, 0.5, 7)):
        factories.scores(session, **dict(zip(LONG_NAMES, scores, strict=False)))
    return session


def _table_in_mid_round():
    session = factories.start(LONG_NAMES, stake=5000, double_streak=True)
    _play(session, 9)
    factories.win(session, LONG_NAMES[4], 8, self_drawn=True)
    factories.win(session, LONG_NAMES[1], 3)
    undo.undo(write=Write(), session_id=session.pk)
    sessions.set_watch_link(write=Write(), session_id=session.pk, on=True)
    return session


def _small_table(seats):
    names = factories.FOUR[:seats]
    session = factories.start(names, play="single", name="Friday table")
    for number in range(seats * 2 - 4):
        factories.win(session, names[number * 3 % seats], number + 3)
    return session
