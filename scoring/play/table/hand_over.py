"""A device's unsent commands as a file or as pasted text: the way in when it cannot send them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from scoring.base import limits
from scoring.base.messages import Message, _, ngettext
from scoring.base.names import name_key
from scoring.base.refusals import Refusal

from .bounds import Items, TooLarge, read_json
from .commands import AnyCommand
from .questions import Blanket, Clash, Decision
from .queue import receive

_FORMAT = re.compile(rb'"format"\s*:\s*"bitledger-taps/')
_TOO_MANY = _("One import takes at most 10,000 taps.")


class HandOver(BaseModel):
    format: Literal["bitledger-taps/1"]
    commands: Items[AnyCommand]


@dataclass(frozen=True)
class Outcome:
    summary: list[Message]
    #: The sessions that have something to ask, and their commands that still wait.
    clashes: list[Clash]
    undecided: list[dict[str, Any]]


def is_hand_over(data: bytes) -> bool:
    """By its format, which comes first or last. Without the zero bytes, UTF-16 reads the same."""
    return bool(_FORMAT.search((data[:200] + data[-200:]).replace(b"\0", b"")))


def read_hand_over(data: bytes, *, besides: int = 0) -> list[dict[str, Any]]:
    """`besides` is how many taps the import has already."""
    try:
        document = read_json(data)
        match document:
            case {"commands": list(commands)} if besides + len(commands) > limits.TAPS_IN_HAND_OVER:
                raise TooLarge
        HandOver.model_validate(document)
    except TooLarge:
        raise Refusal(_TOO_MANY) from None
    except ValueError:
        raise Refusal(
            _("These unsent taps are cut short or changed. Hand them over again, whole.")
        ) from None
    return list(document["commands"])


def take_commands(
    written: Sequence[dict[str, Any]],
    device: str = "",
    choice: Blanket | None = None,
    chairs: Mapping[str, str] | None = None,
) -> Outcome:
    """`choice` answers all that is asked. `chairs` says who sat where a device had another name."""
    commands = HandOver.model_validate({"format": "bitledger-taps/1", "commands": written}).commands
    receipts = [receive(commands, device)]
    # An answer can bring the next question, such as about a payment after the rounds.
    while (choice or chairs) and (clashes := receipts[-1].clashes):
        landed = set(receipts[-1].landed)
        commands = [command for command in commands if command.key not in landed]
        decisions = [_decision(clash, choice, chairs or {}) for clash in clashes]
        receipts.append(receive(commands, device, decisions))
        if receipts[-1].clashes == clashes:
            break

    landed = {key for receipt in receipts for key in receipt.landed}
    known = sum(receipt.known for receipt in receipts)
    once = sum(len(receipt.counted_once) for receipt in receipts)
    discarded = sum(len(receipt.discarded) for receipt in receipts)
    taken = len(landed) - known - once - discarded
    summary = [ngettext("%(count)s tap taken.", "%(count)s taps taken.", taken)]
    if known:
        summary.append(_("Already in the ledger: %(count)s.", count=known))
    if once:
        summary.append(_("Entered on another device too, and counted once: %(count)s.", count=once))
    if discarded:
        summary.append(_("Discarded: %(count)s.", count=discarded))
    summary += (
        warning for receipt in receipts for warning in (*receipt.warnings, *receipt.notices)
    )
    return Outcome(
        summary, receipts[-1].clashes, [one for one in written if one["key"] not in landed]
    )


def _decision(clash: Clash, choice: Blanket | None, chairs: Mapping[str, str]) -> Decision:
    sitters = {name_key(was): now for was, now in chairs.items()}
    answers = {
        question.id: sitters.get(name_key(question.mine[0]), "")
        for question in clash.questions
        if question.kind == "chair"
    }
    return Decision(
        night=clash.night, head=clash.head, through=clash.through, answers=answers, choice=choice
    )
