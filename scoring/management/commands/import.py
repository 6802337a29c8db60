from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from scoring.base.names import name_key, read_name
from scoring.core.writes import Write
from scoring.exchange.sessions.importing import SessionImport
from scoring.exchange.sheets import preview
from scoring.exchange.sheets.content import Options, Question
from scoring.exchange.sheets.headings import ORDINARY_ROLES, Role
from scoring.exchange.sheets.planning import ImportPlan, open_tables, plan_import
from scoring.exchange.sheets.services import import_plan
from scoring.exchange.sheets.tables import Choices, SheetTable
from scoring.exchange.sources import by_kind, sources_at
from scoring.management import base
from scoring.parsing.amounts import POINTS
from scoring.parsing.currencies import read_currency
from scoring.parsing.dates import Order, read_year
from scoring.play.table.hand_over import take_commands
from scoring.play.table.questions import Clash

_HOW_TO_ANSWER = {
    Question.CURRENCY: "Give --currency or --points-only.",
    Question.PER_POINT: "Give --per-point, or --points-only.",
    Question.ORDER: "Give --dates dmy or --dates mdy.",
    Question.YEAR: "Give --year.",
    Question.SUMS: "Give --sums totals or --sums rounds.",
}


class Command(base.Command):
    help = (
        "Add session files and spreadsheets to the ledger: all of them, or none. "
        "Nothing is ever added twice."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            metavar="FILE",
            nargs="+",
            type=Path,
            help="a spreadsheet, unsent taps, a session file, or a folder or zip of session files",
        )
        parser.add_argument("--dry-run", action="store_true", help="show it all, and store nothing")
        taps = parser.add_argument_group("for unsent taps")
        taps.add_argument(
            "--conflicts",
            choices=["add", "mine", "discard"],
            help="where rounds differ, keep both, those handed over, or the ledger's",
        )
        taps.add_argument(
            "--chair",
            metavar="NAME=PLAYER",
            action="append",
            default=[],
            help="who sat in the chair of a player who has been merged since",
        )
        sheets = parser.add_argument_group("for spreadsheets")
        money = sheets.add_mutually_exclusive_group()
        money.add_argument(
            "--currency", metavar="CODE", help="for rows that name none, such as KHR"
        )
        money.add_argument("--points-only", action="store_true", help="no money was at stake")
        sheets.add_argument(
            "--per-point", metavar="AMOUNT", help="cells are points, each worth this"
        )
        sheets.add_argument("--game", metavar="NAME", help="for rows that name none")
        sheets.add_argument(
            "--dates", choices=[order.value for order in Order], help="day or month first"
        )
        sheets.add_argument("--year", default="", help="the first year, for dates that have none")
        sheets.add_argument("--tab", metavar="NAME", default="", help="which tab of a workbook")
        sheets.add_argument(
            "--column",
            metavar="HEADING=ROLE",
            action="append",
            default=[],
            help=f"what a column is: {', '.join(ORDINARY_ROLES)}",
        )
        sheets.add_argument(
            "--sums", choices=["totals", "rounds"], help="for rows that could be either"
        )
        sheets.add_argument(
            "--zeros", choices=["played", "absent"], help="a player with only zeros in a night"
        )
        sheets.add_argument(
            "--shared-by", choices=["winners", "everyone"], help="who bears what is over or short"
        )
        sheets.add_argument("--owed", action="store_true", help="the nights are not settled yet")
        sheets.add_argument(
            "--skip-unbalanced", action="store_true", help="leave out what does not add up to zero"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        answers = _answers(options)
        choices = Choices(tab=options["tab"], columns=dict(map(_column, options["column"])))
        with ExitStack() as keep_open:
            files = by_kind(sources_at(options["files"], keep_open))
            if files.taps:
                self._take_taps(files.taps, options)
                return
            sessions = keep_open.enter_context(SessionImport())
            sessions.check(files.sessions, self.progress)
            tables, unreadable = open_tables(files.sheets, choices)
            _check_headings(choices, [table for _name, table in tables])
            plan = plan_import(tables, answers)
            if problems := [*sessions.problems, *unreadable, *_obstacles(plan)]:
                for problem in problems:
                    self.warn(problem)
                raise CommandError("Nothing was imported.")
            if not options["dry_run"] and (plan.can_be_imported or sessions.imported):
                with transaction.atomic():
                    if plan.can_be_imported:
                        import_plan(write=Write(), plan=plan, progress=self.progress)
                    sessions.store(progress=self.progress)
        self._describe(plan)
        for note in sessions.notes:
            self.say(note)
        self._sum_up(plan, sessions, "Would import" if options["dry_run"] else "Imported")

    def _take_taps(self, taps: list[dict[str, Any]], options: dict[str, Any]) -> None:
        dry_run, chairs = options["dry_run"], dict(map(_chair, options["chair"]))
        with transaction.atomic() if dry_run else nullcontext():
            outcome = take_commands(taps, choice=options["conflicts"], chairs=chairs)
            if dry_run:
                transaction.set_rollback(True)
        self.say(" ".join(map(str, outcome.summary)) + " Nothing was stored." * dry_run)
        for clash in outcome.clashes:
            self._describe_clash(clash)
        if any(one.kind == "chair" for clash in outcome.clashes for one in clash.questions):
            raise CommandError("Some taps wait. Say who sat there, with --chair NAME=PLAYER.")
        if outcome.clashes:
            advice = "Give --conflicts add, mine or discard."
            if options["conflicts"]:
                advice = f"--conflicts {options['conflicts']} does not settle them."
            raise CommandError(
                f"Some taps wait. {advice} To choose one by one, import them on Your data."
            )

    def _describe_clash(self, clash: Clash) -> None:
        lines = [clash.note, clash.problem]
        for question in clash.questions:
            lines.append(" · ".join(filter(None, [question.title, question.note])))
            if question.kind != "chair":
                lines.append(f"  In the ledger: {' · '.join(question.ledger) or 'nothing'}")
                lines.append(f"  Handed over: {' · '.join(question.mine) or 'nothing'}")
        for row in clash.totals:
            added = f", {row['both']} with both" if "both" in row else ""
            lines.append(
                "{player}: {ledger} in the ledger, {mine} handed over".format(**row) + added
            )
        for line in filter(None, lines):
            self.warn(line)

    def _describe(self, plan: ImportPlan) -> None:
        for night in map(preview.night_row, plan.nights):
            results = ", ".join(f"{name} {figure.written}" for name, figure in night.results)
            self.say(f"{night.day} · {night.what}" + f": {results}" * bool(results))
        for player in preview.player_rows(plan):
            totals = ", ".join(figure.written for figure in player.figures)
            self.say(f"Total for {player.name}{' (new)' * player.is_new}: {totals}")
            if player.alike:
                self.say(f"{player.name} is new, and looks like {' or '.join(player.alike)}.")
        for match in plan.naming.matches.values():
            if match.name != match.written:
                self.say(f"{match.written} is {match.name} in the ledger.")
        for note in (*plan.notes, *preview.outcome_sentences(plan)):
            self.say(note)
        bearers = "the winners" if plan.options.shared_by == "winners" else "everyone"
        for borne in plan.borne:
            self.say(f"{borne} That is borne by {bearers}.")
        for skipped in plan.unbalanced:
            self.say(f"{skipped} It is left out.")

    def _sum_up(self, plan: ImportPlan, sessions: SessionImport, verb: str) -> None:
        continued = sum(bool(night.session_id) for night in plan.nights)
        new = sessions.imported + len(plan.nights) - continued
        brought = [base.counted(new, "session")] if new or not plan.can_be_imported else []
        if continued:
            brought.append(f"more rounds of {base.counted(continued, 'earlier session')}")
        if plan.expenses:
            brought.append("opening balances")
        self.say(f"{verb} {', and '.join(brought)}.")
        if count := sessions.already_here:
            self.say(f"Skipped {base.counted(count, 'session')} already in the ledger.")


def _chair(option: str) -> tuple[str, str]:
    was, is_given, now = option.partition("=")
    if not is_given:
        raise CommandError("Write --chair as NAME=PLAYER.")
    return read_name(was), read_name(now)


def _column(option: str) -> tuple[str, Role]:
    heading, is_given, role = option.rpartition("=")
    if not is_given or role.strip().lower() not in ORDINARY_ROLES:
        raise CommandError(f"Write --column as HEADING=ROLE, with {', '.join(ORDINARY_ROLES)}.")
    return heading, Role(role.strip().lower())


def _check_headings(choices: Choices, tables: list[SheetTable]) -> None:
    known = {name_key(cell) for table in tables for cell in table.header.cells}
    for heading in choices.columns if tables else ():
        if name_key(str(heading)) not in known:
            raise CommandError(f"No column is headed “{heading}”.")


def _answers(options: dict[str, Any]) -> Options:
    if options["points_only"] and options["per_point"]:
        raise CommandError("--per-point needs a currency, so it does not go with --points-only.")
    currency = options["currency"] and read_currency(options["currency"])
    return Options(
        currency=POINTS if options["points_only"] else currency or None,
        per_point=options["per_point"] or "",
        game=read_name(options["game"]) if options["game"] else "",
        order=options["dates"] and Order(options["dates"]),
        year=read_year(options["year"]),
        zeros_played=options["zeros"] != "absent",
        sums_are_totals=options["sums"] and options["sums"] == "totals",
        shared_by=options["shared_by"] or "",
        owed=options["owed"],
        skip_unbalanced=options["skip_unbalanced"],
    )


def _obstacles(plan: ImportPlan) -> list[object]:
    obstacles: list[object] = [*plan.problems]
    obstacles += [f"{cause} {_HOW_TO_ANSWER[one]}" for one, cause in plan.questions.items()]
    if plan.unbalanced and not plan.options.skip_unbalanced:
        obstacles += [*plan.unbalanced, "Mend the sheet, or give --skip-unbalanced or --shared-by."]
    return [*obstacles, *plan.understood] if obstacles else []
