"""What a scorekeeper is asked when a queue cannot land by itself, and what they decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import BaseModel

from .bounds import at_most
from .merging import Choice
from .shown import Key, Text, Uid

#: One choice throughout, in the words of the command line and of a released page.
Blanket = Literal["add", "mine", "discard"]
_FOR_ALL: dict[Blanket, Choice] = {"discard": "ledger", "mine": "mine", "add": "both"}
_MOST_ANSWERS = 12_000


@dataclass(frozen=True)
class Question:
    kind: Literal["round", "next", "night", "payment", "refused", "chair"]
    title: str
    #: Each side's version, line by line.
    ledger: Sequence[str] = ()
    mine: Sequence[str] = ()
    note: str = ""
    #: Each answer's label. A chair is answered with a name instead.
    options: Mapping[Choice, str] = field(default_factory=dict)
    #: The answer that each choice for all gives here. One that it lacks leaves this open.
    for_all: Mapping[Choice, Choice] = field(default_factory=dict)
    #: The answer that it has until another is given.
    usual: str | None = None
    #: What it is about, for whoever acts on the answer.
    subject: str = ""

    @property
    def id(self) -> str:
        """Changes with anything that is shown, so an answer is always to what was read."""
        shown = repr((self.subject, self.title, self.ledger, self.mine, self.note))
        return sha256(shown.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Clash:
    night: str
    questions: Sequence[Question]
    #: The ledger's last change and the device's last command. A decision has to name both.
    head: str | None = None
    through: str = ""
    #: Whether what came before it has just been stored.
    is_next: bool = False
    #: What holds for all of it, and why the last decision could not be stored.
    note: str = ""
    problem: str = ""
    #: For each player: their `player` name, and their total by each choice that could be scored.
    totals: Sequence[Mapping[str, str]] = ()

    def to_json(self) -> dict[str, Any]:
        """`theirs`, `mine`, and the totals `without` and `added` are for a released page."""

        def line(question: Question, side: Sequence[str]) -> str:
            return f"{question.title}: {' · '.join(side)}"

        return vars(self) | {
            "questions": [
                vars(one) | {"id": one.id, "options": list(one.options.items())}
                for one in self.questions
            ],
            "theirs": [
                *filter(None, [self.note, self.problem]),
                *(line(one, one.ledger) for one in self.questions if one.ledger),
            ],
            "mine": [
                {"text": line(one, one.mine), "problem": "" if "both" in one.for_all else one.note}
                for one in self.questions
                if one.mine
            ],
            "totals": [
                {**row, "without": row["ledger"], "added": row.get("both", "")}
                for row in self.totals
            ],
        }


class Decision(BaseModel):
    night: Uid
    head: Key | None
    through: Key
    #: By the questions' ids.
    answers: Annotated[dict[Key, Text], at_most(_MOST_ANSWERS)] = {}
    #: For every question that has no answer of its own.
    choice: Blanket | None = None
    #: It only asks what the totals would be.
    is_preview: bool = False

    def answers_to(self, questions: Sequence[Question]) -> dict[str, Choice] | None:
        """By subject. None unless it answers them all."""
        found = {}
        for question in questions:
            given = self.answers.get(question.id)
            choice = next((one for one in question.options if one == given), None)
            if choice is None and self.choice:
                choice = question.for_all.get(_FOR_ALL[self.choice])
            if choice is None:
                return None
            found[question.subject] = choice
        return found
