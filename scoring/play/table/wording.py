"""A merge as questions, in the reader's language."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from scoring.base.messages import Message
from scoring.formatting.language import translated
from scoring.formatting.names import listed
from scoring.formatting.numbers import score, signed_money
from scoring.games.registry import game_of
from scoring.games.rounds import score_rounds
from scoring.games.terms import game_name, terms_in_words
from scoring.models.players import Players
from scoring.models.records import TermsRecord
from scoring.models.totals import Tally

from .cast import Chair
from .commands import Command
from .merging import NEXT, VOIDED, Choice, Merge, Pair
from .questions import Question
from .session_state import SessionState
from .sides import Played, Side

_AS_SAID: dict[Choice, Choice] = {"ledger": "ledger", "mine": "mine"}


@dataclass(frozen=True)
class Wording:
    merge: Merge
    players: Players

    def questions(self) -> Iterator[Question]:
        """Without what the ledger amended and the device did not touch."""
        merge, plain = self.merge, self.merge.plain_answers
        for pair in merge.pairs:
            is_past = pair.mine and pair.origin
            if not (plain[pair.key] == "ledger" and (pair.is_amendment or is_past)):
                yield self._about_round(pair)
        if not merge.plans_agree:
            yield self._about_next()
        if plain[VOIDED] is None:
            yield Question(
                "night",
                _("Night voided"),
                ledger=[_("Voided")],
                mine=[_("Not voided")],
                options={"ledger": _("Leave it voided"), "mine": _("Bring it back")},
                for_all=_AS_SAID | {"both": "mine"},
                subject=VOIDED,
            )

    def about_whole_session(self, subject: str) -> Question:
        rounds = [" · ".join(self._round(one)) for one in self.merge.mine.rounds]
        return Question(
            "night",
            _("This night is not in the ledger."),
            mine=rounds or self._next(self.merge.mine),
            options={"ledger": _("Discard it"), "mine": _("Add it")},
            for_all=_AS_SAID | {"both": "mine"},
            subject=subject,
        )

    def _about_round(self, pair: Pair) -> Question:
        ledger, mine = pair.ledger, pair.mine
        for_all, note = dict(_AS_SAID), ""
        options: dict[Choice, str]
        if not mine:
            options, for_all["both"] = {"ledger": _("Keep it"), "mine": _("Take it out")}, "ledger"
        elif not ledger:
            options, for_all["both"] = {"ledger": _("Leave it out"), "mine": _("Add it")}, "mine"
        elif pair.is_equal:
            options = {"ledger": _("Count it once"), "both": _("It was played twice")}
            for_all = {"ledger": "ledger", "mine": "ledger", "both": "ledger"}
        elif pair.joined and not pair.moved_by:
            options = {"ledger": _("The ledger’s"), "mine": _("Mine"), "both": _("Join them")}
            for_all["both"] = "both"
            note = _("Joined, it has what each side entered. What both entered counts once.")
        else:
            options = {"ledger": _("The ledger’s"), "mine": _("Mine")}
            if not pair.is_one_round:
                options["both"] = _("Both")
            if both := _meaning_of_both(pair, ledger, mine):
                for_all["both"] = both
            if both != "both":
                note = _("These look like one round. Keeping both would count it twice.")
        numbered = mine or ledger
        assert numbered
        return Question(
            "round",
            _("Round %(number)s") % {"number": numbered.number},
            self._round(ledger) if ledger else (),
            self._round(mine) if mine else (),
            note,
            options,
            for_all,
            usual=self.merge.plain_answers[pair.key],
            subject=pair.key,
        )

    def _about_next(self) -> Question:
        merge = self.merge
        has_moved_on = merge.ledger.plan != merge.base.plan and merge.plain_next != "mine"
        return Question(
            "next",
            _("From here on"),
            self._next(merge.ledger),
            self._next(merge.mine),
            options={"ledger": _("The ledger’s"), "mine": _("Mine")},
            for_all=_AS_SAID | {"both": "ledger" if has_moved_on else merge.plain_next or "mine"},
            usual=merge.plain_next,
            subject=NEXT,
        )

    def _round(self, played: Played) -> list[str]:
        record, names = played.record, {pk: player.name for pk, player in self.players.items()}
        table, *facts = game_of(record.terms).facts_in_words(record, names, self._currency)
        states = [_("Voided")] * record.voided + [_("Still being played")] * played.is_open
        return [*facts, *states, table, self._terms[record.terms].removeprefix(f"{table} · ")]

    def _next(self, side: Side) -> list[str]:
        lines = []
        for deal in side.upcoming:
            lines.append(listed(self.players[seat].name for seat in deal.seats))
            if deal.dealer_id:
                lines.append(_("%(player)s deals") % {"player": self.players[deal.dealer_id]})
            lines.append(self._terms[deal.terms])
        return list(dict.fromkeys(lines)) or [_("Night ended")]

    @cached_property
    def _terms(self) -> dict[TermsRecord, str]:
        """Each in words, with the house rules that tell it from others with the same summary."""
        sides = (self.merge.ledger, self.merge.mine)
        used = {one.terms for side in sides for one in (*side.state.rounds, *side.upcoming)}
        short = {terms: terms_in_words(terms, self._currency) for terms in used}
        rules = {terms: game_of(terms).rules_in_words(terms) for terms in used}

        def in_words(terms: TermsRecord) -> str:
            alike = [rules[other] for other in used if short[other] == short[terms]]
            telling = (rule for rule in rules[terms] if any(rule not in other for other in alike))
            return " · ".join([short[terms], *(f"{label}: {value}" for label, value in telling)])

        return {terms: in_words(terms) for terms in used}

    @property
    def _currency(self) -> str:
        return self.merge.ledger.state.currency


def _meaning_of_both(pair: Pair, ledger: Played, mine: Played) -> Choice | None:
    """What "both" for all comes to. It never counts twice what may be one round."""
    if ledger.leads_to(mine) or mine.leads_to(ledger):
        return "mine" if ledger.leads_to(mine) else "ledger"
    these, those = ledger.essentials, mine.essentials
    if ledger.facts == mine.facts:
        is_same_money = (these.terms, {*these.seats}) == (those.terms, {*those.seats})
        return "ledger" if is_same_money else None
    few, many = sorted(({*ledger.facts}, {*mine.facts}), key=len)
    begin_alike = ledger.facts[:1] == mine.facts[:1] or these.wins[:1] == those.wins[:1] != ()
    overlaps = bool(few) and (few <= many or begin_alike)
    return None if overlaps or pair.is_one_round else "both"


def about_refusal(command: Command, cause: Message) -> Question:
    return Question(
        "refused",
        _("This cannot be saved"),
        mine=[command.in_words()],
        note=translated(cause),
        options={"ledger": _("Discard it")},
        for_all={"ledger": "ledger"},
        subject=command.key,
    )


def about_chair(chair: Chair) -> Question:
    names = {"one": chair.doubtful.name, "other": chair.other.name, "player": chair.player.name}
    return Question(
        "chair",
        _("Who sat in %(one)s’s chair?") % names,
        note=_("%(one)s and %(other)s sat together here, but in the ledger both are %(player)s.")
        % names,
        mine=[chair.doubtful.name],
        subject=chair.doubtful.uid,
    )


def totals_in_words(state: SessionState, players: Players) -> Mapping[int, str]:
    """By player id. Refuses a session that cannot be scored."""
    tally = Tally()
    in_order = {pk: players[pk] for pk in state.settings["roster"]}
    for _scored in score_rounds(state.rounds, in_order, tally, open_number=state.open_number):
        pass
    if state.settings["voided"]:
        return {}
    if state.currency:
        return {pk: signed_money(won, state.currency) for pk, won in tally.money().items()}
    games = {record.terms.game_key: game_name(record.terms) for record in state.rounds}
    is_mixed = len({game for game, _pk in tally.totals}) > 1
    written: dict[int, list[str]] = {}
    for (game, pk), total in tally.totals.items():
        written.setdefault(pk, []).append(
            f"{games[game]} " * is_mixed + score(total.points, total.best)
        )
    return {pk: " · ".join(figures) for pk, figures in written.items()}
