"""What happens in a sitting."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from pydantic import Field

from scoring.base import limits, messages
from scoring.base.refusals import Refusal
from scoring.formatting.names import listed
from scoring.formatting.numbers import money, signed_money
from scoring.games.moves import Amount, Shape
from scoring.models.records import Move

Positive = Annotated[Amount, Field(gt=0)]


def _filled(sentence: str, move: Mapping[str, Any], currency: str) -> str:
    return sentence % {"player": listed(move["players"]), "amount": money(move["amount"], currency)}


class BuyIn(Shape):
    """Each of its players takes so much in chips."""

    kind = "buy_in"
    players: Annotated[tuple[int, ...], Field(min_length=1)]
    amount: Positive

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        return _filled(_("%(player)s · buy-in of %(amount)s"), move, currency)


class CashOut(Shape):
    kind = "cash_out"
    players: tuple[int]
    amount: Amount

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        return _filled(_("%(player)s · cashed out %(amount)s"), move, currency)


class Recount(Shape):
    """It takes the place of that player's last cash-out."""

    kind = "recount"
    players: tuple[int]
    amount: Amount

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        return _filled(_("%(player)s · recounted as %(amount)s"), move, currency)


class Net(Shape):
    """A player's whole result, where no chips were counted. A later one takes its place."""

    kind = "net"
    players: tuple[int]
    amount: Annotated[int, Field(strict=True, ge=-limits.AMOUNT, le=limits.AMOUNT)]

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        return f"{listed(move['players'])} {signed_money(move['amount'], currency)}"


class SharedBy(Shape):
    """Who bears it if the chips are off. Only "chosen" has players."""

    kind = "shared_by"
    who: Literal["winners", "everyone", "chosen"]

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        return {
            "winners": _("The winners share the difference"),
            "everyone": _("Everyone shares the difference"),
            "chosen": _("The difference falls to %(names)s") % {"names": listed(move["players"])},
        }[move["who"]]


class Banker(Shape):
    """Who holds the cash from here on."""

    kind = "banker"
    players: tuple[int]

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        return _("%(player)s is the banker") % {"player": listed(move["players"])}


class Cash(Shape):
    """From the first player to the second. It is a payment, and no part of anyone's result."""

    kind = "cash"
    players: tuple[int, int]
    amount: Annotated[int, Field(strict=True, gt=0, le=limits.BALANCE)]

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        payer, payee = move["players"]
        values = {"payer": payer, "payee": payee, "amount": money(move["amount"], currency)}
        return _("%(payer)s paid %(payee)s %(amount)s") % values


SHAPES = (BuyIn, CashOut, Recount, Net, SharedBy, Banker, Cash)


def counted(kind: str, player_id: int, amount: int) -> Move:
    """A buy-in, a cash-out or a net, as a file or a form gives it."""
    if amount < 0 and kind != Net.kind:
        raise Refusal(messages._("An amount cannot be negative."))
    if not amount and kind == BuyIn.kind:
        raise Refusal(messages._("An amount must be more than zero."))
    return Move(kind, (player_id,), (("amount", amount),))
