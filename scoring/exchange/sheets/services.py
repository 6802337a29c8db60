"""Storing a plan, and taking an import back. Each is one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.names import name_key
from scoring.base.refusals import Refusal
from scoring.base.settlement import clear_in_turn
from scoring.core.ledger import lock_ledger
from scoring.core.locks import lock_every_tab
from scoring.core.players import players_named
from scoring.core.progress import Progress, silent
from scoring.core.writes import Write, idempotent, log_change
from scoring.games.score_pad.game import ScorePad
from scoring.models import Change, Entry, ImportedPart, Player, Session, SheetImport
from scoring.models.records import RoundRecord, TermsRecord
from scoring.money.services.adjustments import adjust
from scoring.money.services.entries import carry_difference, record_entry, running_tab
from scoring.play.services.edits import (
    Edit,
    check_round_limit,
    lock_session,
    save_edit,
    with_newcomers,
)
from scoring.play.services.sessions import create_session

from .content import Part, added_up
from .earlier import fingerprint
from .planning import Addition, ImportPlan, imports_version

_MIDDAY = time(12)


@idempotent
def import_plan(*, write: Write, plan: ImportPlan, progress: Progress = silent) -> Change:
    """The change's details have the id of its `SheetImport`, under "import"."""
    if not plan.can_be_imported:
        raise Refusal(_("That changes nothing."))
    zone = lock_ledger().zone
    lock_every_tab()
    if imports_version() != plan.version:
        raise Refusal(_("Another import got there first. Try again."))
    importer = _Importer(write, plan, zone)
    for done, night in enumerate(plan.nights):
        progress("Importing", done, len(plan.nights))
        importer.store_night(night)
    importer.store_balances(plan.expenses)
    ImportedPart.objects.bulk_create(importer.parts, batch_size=500)
    details = {"import": importer.record.pk, "name": importer.record.name}
    return log_change(write, Change.Kind.SHEET_IMPORT, details=details)


class _Importer:
    def __init__(self, write: Write, plan: ImportPlan, zone: ZoneInfo) -> None:
        self.device, self.plan, self.zone = write.device, plan, zone
        matches = [one for one in plan.naming.matches.values() if one.name in plan.names]
        names = list(dict.fromkeys(match.name for match in matches))
        self.players = dict(zip(names, players_named(names), strict=True))
        newcomers = {self.players[match.name].pk for match in matches if match.is_new}
        self.record = SheetImport.objects.create(
            name=plan.name[: limits.NOTE_LENGTH],
            players={name_key(one.written): self.players[one.name].pk for one in matches},
            newcomers=sorted(newcomers | _bring_back(self.players.values())),
        )
        self.parts: list[ImportedPart] = []

    def store_night(self, night: Addition) -> None:
        unit, remembered = night.part.unit, self._remember(night.part)
        # At this stake the pad would take its scores for money, which has no fractions.
        has_fractions = any(unit.points(one) % 1 for line in night.rounds for one in line.figures)
        rules = {"in_money": False} if unit.stake == 1 and has_fractions else {}
        rounds = [
            RoundRecord(
                TermsRecord(ScorePad.key, line.game, rules=rules, stake=unit.stake),
                seats=tuple(self.players[name].pk for name in line.names),
                entered=tuple(map(unit.points, line.figures)),
            )
            for line in night.rounds
        ]
        totals = {self.players[name]: result for name, result in night.results.items()}
        session = lock_session(night.session_id) if night.session_id else None
        if (
            session
            and session.ended_at
            and not session.voided
            and session.currency == unit.currency
        ):
            remembered.added_rounds = self._add_rounds(session, rounds)
        else:
            started = night.part.started or self._start_of(night.part)
            session = create_session(
                list(totals),
                rounds,
                currency=unit.currency,
                name=_what_was_borne(night),
                started_at=started,
                ended_at=started,
            )
            log_change(Write(device=self.device), Change.Kind.IMPORT, session=session)
        remembered.session = session
        if not self.plan.options.owed:
            remembered.entry = _settle(session, totals if unit.currency else {})
            carry_difference(session.tab, self.device)

    def store_balances(self, expenses: Sequence[Addition]) -> None:
        by_currency = defaultdict(list)
        for expense in expenses:
            by_currency[expense.part.unit.currency].append(expense.part)
        for currency, parts in sorted(by_currency.items()):
            totals = added_up(line for part in parts for line in part.lines)
            entry_id = None
            if any(totals.values()):
                entry_id = adjust(
                    write=Write(device=self.device),
                    tab_id=running_tab(currency).pk,
                    changes={self.players[name]: amount for name, amount in totals.items()},
                    note=self.record.name,
                    purpose=Entry.Purpose.OPENING,
                ).details["entry"]
            for part in parts:
                self._remember(part).entry_id = entry_id

    def _add_rounds(self, session: Session, rounds: Sequence[RoundRecord]) -> list[int]:
        first = session.last_round + 1
        check_round_limit(session.last_round + len(rounds))
        roster = with_newcomers(session, [seat for record in rounds for seat in record.seats])
        edit = Edit.of(session, first, [], rounds, roster=roster)
        details = {"round": first, "currency": session.currency}
        save_edit(Write(device=self.device), session, edit, Change.Kind.ADD_ROUND, details)
        return list(session.rounds.filter(number__gte=first).values_list("pk", flat=True))

    def _start_of(self, part: Part) -> datetime:
        """Midday keeps its date if the ledger's time zone is changed."""
        midday, now = datetime.combine(part.day, _MIDDAY, self.zone), timezone.now()
        return min(midday, now) if now.astimezone(self.zone).date() == part.day else midday

    def _remember(self, part: Part) -> ImportedPart:
        rows = [
            [(self.players[name].pk, figure) for name, figure in fingerprint(line, part.unit)]
            for line in part.lines
        ]
        self.parts.append(
            ImportedPart(
                sheet_import=self.record,
                mark=part.mark,
                currency=part.unit.currency,
                games=sorted({name_key(line.game) for line in part.lines}),
                rows=rows,
            )
        )
        return self.parts[-1]


def _what_was_borne(night: Addition) -> str:
    """As its name, so that it shows wherever the night does."""
    if not (off := added_up(night.part.lines).total()):
        return ""
    amount = night.part.unit.with_sign(off)
    if night.shared_by == "winners":
        return gettext("Off by %(amount)s, borne by the winners") % {"amount": amount}
    return gettext("Off by %(amount)s, borne by everyone") % {"amount": amount}


def _settle(session: Session, money: Mapping[Player, int]) -> Entry | None:
    """An adjustment, since the sheet does not say who paid whom."""
    transfers = list(clear_in_turn(money))
    if not transfers:
        return None
    note = gettext("Settled before it was imported")
    return record_entry(
        session.tab, Entry.Kind.ADJUSTMENT, transfers, note=note, created_at=session.ended_at
    )


def _bring_back(players: Iterable[Player]) -> set[int]:
    """Those of them who were archived when an import was taken back. Gives their ids."""
    taken_back = SheetImport.objects.exclude(taken_back_at=None).values_list("newcomers", flat=True)
    ids = {player.pk for player in players if player.archived} & set().union(*taken_back)
    Player.objects.filter(pk__in=ids).update(archived=False)
    return ids
