"""Every screen and dialog, on a ledger that is empty and on one that is as full as they get."""

import io

import segno
from django.urls import reverse

from bitledger.circles import services
from scoring.core.writes import Write
from scoring.exchange.sheets import uploads
from scoring.money.selectors.links import links_to
from scoring.money.services import adjustments, entries, links, payments, qrs
from scoring.money.services.payments import Handover
from scoring.play.services import seating, sessions, steps, undo
from scoring.rules import read_cards
from tests import factories

LONG_NAMES = (
    "ស្រីពេជ្រ ចន្ទសុវណ្ណារ៉ាត្រី",
    "欧阳建国老先生",
    "Maximiliana Featherstonehaugh",
    "<b>Bo</b> O'Neil",
    "គឹម សុខហ៊ាង",
)
OPEN_TO_ALL = ["rules", "check-hand", "practice"]
LISTS = ["home", "set-up", "balances", "history", "leaderboard", "players", "ledger-log"]


def empty_screens():
    """Each screen is a name, an address, and what to tap there."""
    return [(f"empty-{name}", reverse(name)) for name in LISTS]


def full_screens():
    paid, table = _paid_night(), _table_in_mid_round()
    mixed = factories.end(_mixed_night())
    at_pad = reverse("table", args=[_mixed_night().pk])
    who = factories.player(LONG_NAMES[0]).pk
    token = factories.fresh(table).watch_token
    at_table, settle = reverse("table", args=[table.pk]), reverse("settle", args=[paid.pk])
    running, player = reverse("running-tab", args=["KHR"]), reverse("player", args=[who])
    fewer_seats = [
        (f"table-{seats}", reverse("table", args=[_small_table(seats).pk])) for seats in (2, 3, 4)
    ]
    return [
        *[(name, reverse(name)) for name in [*LISTS, *OPEN_TO_ALL, "devices", "data"]],
        *[(name, reverse(name)) for name in ["circle", "spare-key", "home-screen"]],
        ("switcher", "/", "#switch-circle"),
        ("menu", "/", "#menu-button"),
        ("seven-cards", reverse("check-hand") + "?card=AH 9S 2D 8C KH KS 3D"),
        ("false-hand", reverse("check-hand") + "?card=AH 9S 2D 8C KH KS 3D 3C"),
        ("practice-deal", reverse("practice"), "main button.primary"),
        ("not-found", "/no-such-page/"),
        ("set-up-next", f"{reverse('set-up')}?after={table.pk}", "#switches summary"),
        ("table-5", at_table),
        *fewer_seats,
        ("table-ended", reverse("table", args=[paid.pk])),
        ("pad", at_table, ".seat.card"),
        ("pad-opening", fewer_seats[-1][1], ".seat:has(.tag.gold)"),
        ("enter-hand", at_table, ".seat.card", "#enter-hand", ".picker"),
        ("penalty", at_table, ".seat.card", "#penalty"),
        ("table-mixed", at_pad),
        ("table-bench", at_pad, ".bench [data-do=pick]"),
        ("table-10", reverse("table", args=[_ten_at_poker().pk])),
        ("finishing-order", at_pad, ".seat"),
        ("one-winner", at_pad, ".seat", "#way-winner", "[data-key='5']"),
        ("amounts", at_pad, ".seat", "#way-amounts", "[data-key='7']"),
        ("terms", at_pad, "#terms"),
        ("other-terms", at_pad, "#terms", "#other-terms"),
        ("more", at_table, "#more"),
        ("seats", at_table, "#seats"),
        ("watch-link", at_table, "#more", "#share-watch", "#shared-link"),
        ("watch", reverse("watch", args=[token])),
        ("watch-tv", reverse("watch", args=[token]) + "?tv"),
        ("leaving", f"{reverse('settle', args=[table.pk])}?leaving={who}"),
        ("settle", settle),
        ("why", settle, "[id^=why-]", "#dialog summary"),
        ("qr", settle, ".line:not(.paid) [id^=qr-]"),
        ("part", settle, "[id^=part-]"),
        ("other-payment", settle, "#more", "#pay-other"),
        ("adjustment", settle, "#more", "#adjust"),
        ("rate", settle, "#more", "#rate"),
        ("share", settle, "#share"),
        ("shared-cost", settle, "#shared-cost"),
        ("cash-step", settle, "#more", "#cash-step"),
        ("running-tab", running),
        ("undo-carry", running, "#entries summary", "button[id^=void-]"),
        ("tab-link", running, "#share", "#share-link"),
        ("watch-tab", _link_to(entries.running_tab("KHR"))),
        ("watch-player", _link_to(factories.player(LONG_NAMES[0]))),
        ("opening-balances", running, "#more", "#opening"),
        ("paper-book", reverse("balances"), "#paper-book"),
        ("tab-statement", reverse("tab-statement", args=[paid.tab_id, who])),
        ("statement", reverse("statement", args=[who, "KHR"])),
        ("session", reverse("session", args=[paid.pk])),
        ("session-log", reverse("session-log", args=[paid.pk])),
        ("correct-round", reverse("correct-round", args=[paid.pk, 1]), "[name=drawn-0]"),
        ("mixed-session", reverse("session", args=[mixed.pk])),
        ("mixed-settle", reverse("settle", args=[mixed.pk])),
        ("correct-incidents", reverse("correct-round", args=[mixed.pk, 1])),
        ("correct-scores", reverse("correct-round", args=[mixed.pk, 3])),
        ("correct-terms", reverse("correct-terms", args=[mixed.pk, 2])),
        ("replace-player", reverse("replace-player", args=[mixed.pk])),
        ("add-round", reverse("add-round", args=[paid.pk])),
        ("correct-session", reverse("correct-session", args=[paid.pk])),
        ("season-picture", reverse("leaderboard"), "#share"),
        ("season-dates", reverse("leaderboard"), "#other-dates"),
        ("import-preview", _waiting_sheet()),
        ("player", player),
        ("rename", player, "#rename"),
        ("merge", player, "#merge"),
        ("set-qr", reverse("set-qr", args=[who])),
    ]


def _waiting_sheet():
    rows = f"日期,{LONG_NAMES[0]},សុខា\n2025-01-04,5000៛,-5000៛\n2025-01-11,1,0\n合计,0,0"
    return reverse("import-sheet", args=[uploads.keep([("2025", rows.encode())])])


def stranger_screens():
    return [("pairing", "/"), ("needs-invitation", "/start/"), ("no-circle", "/c/00000000/")]


def circle_screens(start):
    """`start` takes an invitation's path, starts a circle with it, and gives its first address."""
    invitation = reverse("start-invited", args=[services.invite()])
    yield "first-page", invitation, "summary"
    started = start(invitation)
    root = started.partition("new/")[0]
    yield "started", started
    yield "reminders", root
    yield "new-spare-key", f"{root}group/spare-key/"
    yield "delete-circle", f"{root}group/delete/"


def _link_to(subject):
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
