"""What the practice screen says: each move, what to do next, and why."""

from django.utils.translation import gettext as _

from scoring.formatting.language import translated
from scoring.games.make_ten.cards import card_text
from scoring.rules.computer import partner_in
from scoring.rules.deal import Action, Event, Move, View
from scoring.rules.practice import PERSON

from .examples import PLAYERS


def name_of(seat: int) -> str:
    return _("You") if seat == PERSON else PLAYERS[seat - 1]


def tell(event: Event[int]) -> str:
    own, other = _sentences(event)
    return (own if event.player == PERSON else other) % {
        "player": name_of(event.player),
        "card": card_text(event.card) if event.card else "",
        "sum": translated(event.payout.explanation) if event.payout else "",
    }


def _sentences(event: Event[int]) -> tuple[str, str]:
    match event.action:
        case Action.DRAW:
            return _("You draw %(card)s."), _("%(player)s draws from the stock.")
        case Action.TAKE:
            return _("You take %(card)s."), _("%(player)s takes %(card)s.")
        case Action.DISCARD:
            return _("You discard %(card)s."), _("%(player)s discards %(card)s.")
    if event.card:
        return (
            _("You claim %(card)s and win: %(sum)s."),
            _("%(player)s claims %(card)s and wins: %(sum)s."),
        )
    return _("You win: %(sum)s."), _("%(player)s wins: %(sum)s.")


def prompt(view: View[int]) -> str:
    if Move(Action.PASS) in view.moves:
        return _("%(card)s completes your hand.") % {"card": card_text(view.discards[-1])}
    if view.payouts:
        return _("You hold a winning hand.")
    if Move(Action.TAKE) in view.moves:
        return _("Draw from the stock, or take %(card)s.") % {"card": card_text(view.discards[-1])}
    if Move(Action.DRAW) in view.moves:
        return _("Draw from the stock.")
    return _("Tap a card to discard it.")


def ending(*, ran_out: bool, next_dealer: int) -> str:
    over = _("The cards ran out.") if ran_out else _("The round is over.")
    deals = _("You deal next.") if next_dealer == PERSON else _("%(player)s deals next.")
    return f"{over} {deals}" % {"player": name_of(next_dealer)}


def reason_for(move: Move, view: View[int]) -> str:
    if move.action == Action.DECLARE:
        return _("Take the win now, before someone else does.")
    if move.card:
        return _("Discard %(card)s: it is your weakest spare card.") % {
            "card": card_text(move.card)
        }
    if Move(Action.TAKE) not in view.moves:
        return _("After a win there is no discard to take, so draw.")
    discard = view.discards[-1]
    if partner := partner_in(view.hand, discard):
        cards = {"card": card_text(discard), "partner": card_text(partner)}
        return _("Take %(card)s: it pairs with your %(partner)s.") % cards
    return _("Draw: %(card)s would give you no new pair.") % {"card": card_text(discard)}
