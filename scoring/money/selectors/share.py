"""What is posted to a chat. It has to stand by itself, as a text and as a picture."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from scoring.core.rounds import terms_used
from scoring.formatting import numbers
from scoring.formatting.dates import day
from scoring.formatting.entry_words import describe_claim, gathering_title, session_title
from scoring.formatting.looks import colour_of, initial
from scoring.formatting.names import listed
from scoring.formatting.numbers import money, signed_money
from scoring.formatting.picture import Card, Picture, Row, as_of_now
from scoring.games.registry import DEFAULT_TERMS
from scoring.games.terms import game_name, session_stakes
from scoring.models import Ledger, Player, Session, Tab
from scoring.money.qr.compact import as_data_address

from .accounts import Account, accounts_of
from .cards import PlanCard, plan_cards
from .debts import Debts
from .qrs import reading_of
from .results import Results
from .state import Status, TabState
from .tabs import Line, is_in_play


@dataclass(frozen=True)
class Post:
    text: str
    picture: Picture


@dataclass(frozen=True)
class _Due:
    card: PlanCard
    #: Written out; blank where the money is left out.
    amount: str
    #: The tab, where a post spans several.
    where: str = ""


def session_post(results: Results, ledger: Ledger, *, with_money: bool) -> Post:
    session = results.session
    about = [
        day(session.started_at, ledger.zone),
        numbers.rounds(session.rounds_played),
        _games_of(session),
        session_stakes(session) if with_money else "",
    ]
    picture = Picture(session_title(session.pk, session.name), " · ".join(filter(None, about)))
    notes = [_("This night is voided. Its points and debts do not count.")] * session.voided
    return _results_post(results, picture, notes, ledger, with_money=with_money)


def gathering_post(results: Results, ledger: Ledger, *, with_money: bool) -> Post:
    gathering = results.state.tab.gathering
    tables = numbers.tables(gathering.tables.filter(voided=False).count())
    about = f"{day(gathering.started_at, ledger.zone)} · {tables}"
    picture = Picture(gathering_title(gathering.name), about)
    return _results_post(results, picture, [], ledger, with_money=with_money)


def _results_post(
    results: Results, picture: Picture, notes: list[str], ledger: Ledger, *, with_money: bool
) -> Post:
    state = results.state
    currency = state.tab.currency if with_money else ""
    notes = notes + [_("Play has not ended.")] * is_in_play(state.tab)
    points, players = results.points, state.players
    for one in results.shown:
        if one.matches and results.totals.in_points:
            points[one.player] += f" · {numbers.matches(one.matches)}"
    if currency:
        accounts = sorted((one for _total, one in results.rows), key=lambda one: -one.balance)
        picture = _with_accounts(picture, accounts, currency)
        rows = [_account_text(one, currency, points[one.player]) for one in accounts]
    else:
        is_won_or_lost = results.totals.in_points and not results.totals.best
        table = [
            _row(one.player, players, [points[one.player]], one.points * is_won_or_lost)
            for one in results.shown
        ]
        picture = replace(picture, headings=[_("Points")], rows=table)
        rows = [f"{player} {figures}".strip() for player, figures in points.items()]
    if not with_money:
        return _post(picture, rows, notes, [], players, ledger)
    carried, carried_notes = state.on_running_tab()
    dues = _dues(state.tab, carried or state.plan.unpaid, ledger)
    return _post(picture, rows, [*notes, *_said_of(state), *carried_notes], dues, players, ledger)


def running_tab_post(
    state: TabState, balances: dict[Player, int], ledger: Ledger, *, with_money: bool
) -> Post:
    currency = state.tab.currency
    picture = Picture(_("Netted nights, in %(currency)s") % {"currency": currency})
    dues = _dues(state.tab, state.plan.unpaid, ledger)
    if not with_money:
        dues = [replace(due, amount="") for due in dues]
        return _post(picture, [], _said_of(state), dues, state.players, ledger)
    accounts = list(accounts_of(state, balances).values())
    rows = [_account_text(account, currency) for account in accounts]
    picture = _with_accounts(picture, accounts, currency)
    return _post(picture, rows, _said_of(state), dues, state.players, ledger)


def player_post(debts: Debts, ledger: Ledger) -> Post:
    dues = [
        replace(due, where=one.name)
        for one in debts.tabs
        for due in _dues(one.tab, [line for line in one.lines if line.due], ledger)
    ]
    picture = Picture(
        str(debts.player), _("All nights, in %(currency)s") % {"currency": debts.currency}
    )
    payees = [due.card.line.payee for due in dues]
    post = _post(picture, [], [debts.headline, *debts.notes], dues, payees, ledger)
    cards = [_with_sum(theirs, payees, debts.currency) for theirs in _by_payee(dues)]
    return replace(post, picture=replace(post.picture, cards=cards))


def _post(
    picture: Picture,
    rows: list[str],
    notes: list[str],
    dues: list[_Due],
    players: list[Player],
    ledger: Ledger,
) -> Post:
    paragraphs = [[picture.heading, *rows], [*notes, *map(_due_text, dues)]]
    cards = [_card(theirs, players) for theirs in _by_payee(dues)]
    text = "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
    return Post(text, replace(picture, notes=notes, cards=cards, footer=as_of_now(ledger.zone)))


def _games_of(session: Session) -> str:
    """The default game alone goes without saying."""
    names = {terms.game_key: game_name(terms) for terms in terms_used(session)}
    return "" if list(names) == [DEFAULT_TERMS.game_key] else listed(names.values())


def _said_of(state: TabState) -> list[str]:
    """Transfers need no headline."""
    if state.status is not Status.OWED:
        return [state.headline, *state.notes]
    host = state.tab.host
    return [_("%(player)s collects and pays out") % {"player": host}] * bool(host) + state.notes


def _account_text(account: Account, currency: str, points: str = "") -> str:
    name = f"{account.player} {points}".strip()
    balance = signed_money(account.balance, currency)
    if not account.explanation:
        return f"{name} ({balance})" if points else f"{name} {balance}"
    parts = (
        f"{heading} {signed_money(amount, currency)}" for heading, amount in account.explanation
    )
    return f"{name} ({' · '.join(parts)}) → {account.word or balance}"


def _row(player: Player, among: list[Player], cells: list[str], result: float) -> Row:
    return Row(player.name, cells, result, colour_of(player, among), initial(player.name))


def _with_accounts(picture: Picture, accounts: Sequence[Account], currency: str) -> Picture:
    is_explained = any(account.explanation for account in accounts)
    headings = [heading for heading, _amount in accounts[0].parts] if is_explained else []
    rows, players = [], [one.player for one in accounts]
    for one in accounts:
        parts = [signed_money(amount, currency) if amount else "" for _heading, amount in one.parts]
        now = one.word or signed_money(one.balance, currency)
        rows.append(_row(one.player, players, [*parts[: len(headings)], now], one.balance))
    return replace(picture, headings=[*headings, _("Now")], rows=rows)


def _dues(tab: Tab, lines: list[Line], ledger: Ledger) -> list[_Due]:
    def written(count: int) -> str:
        return money(count, tab.currency) if tab.currency else numbers.in_points(count)

    return [_Due(card, written(card.line.due)) for card in plan_cards(tab, lines, ledger)]


def _due_text(due: _Due) -> str:
    who = _("%(payer)s pays %(payee)s") % {
        "payer": due.card.line.payer,
        "payee": due.card.line.payee,
    }
    return " · ".join(filter(None, [who, due.amount, due.where, _said_paid(due)]))


def _said_paid(due: _Due) -> str:
    if due.card.claims and not due.amount:
        return _("%(payer)s says: paid") % {"payer": due.card.line.payer}
    return " · ".join(describe_claim(one.claim) for one in due.card.claims)


def _by_payee(dues: Iterable[_Due]) -> list[list[_Due]]:
    """A payee has one card, so that their QR is there once."""
    groups = defaultdict(list)
    for due in dues:
        groups[due.card.line.payee].append(due)
    return list(groups.values())


def _card(dues: list[_Due], among: list[Player]) -> Card:
    first = dues[0].card
    payee, reading = first.line.payee, reading_of(first.qr) if first.qr else None
    rows = [
        (
            " · ".join(filter(None, [_said_paid(due) or due.card.line.payer.name, due.where])),
            due.amount,
        )
        for due in dues
    ]
    return Card(
        title=_("Pay %(payee)s") % {"payee": payee},
        rows=rows,
        image=as_data_address(reading.png) if reading else first.qr_address,
        caption=" · ".join(filter(None, [_caption(first), first.qr_news])),
        is_code=bool(reading),
        colour=colour_of(payee, among),
        initial=initial(payee.name),
    )


def _with_sum(dues: list[_Due], among: list[Player], currency: str) -> Card:
    """What one player owes another for several nights is paid in one go."""
    card, total = _card(dues, among), money(sum(due.card.line.due for due in dues), currency)
    return replace(card, rows=[*card.rows, (_("In all"), total)]) if len(dues) > 1 else card


def _caption(card: PlanCard) -> str:
    if not (card.qr and (account := card.account)):
        return ""
    if account.currency in ("", card.qr.currency):
        return account.name
    values = {"its": account.currency, "currency": card.qr.currency}
    warning = _("This code takes %(its)s, not %(currency)s.") % values
    return " · ".join(filter(None, [account.name, warning]))
