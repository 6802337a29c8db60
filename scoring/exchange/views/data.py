"""The "Your data" page. An upload or a check answers with the page, and its result on top."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from io import BytesIO
from typing import IO, Any, cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from scoring.base import limits
from scoring.base.messages import Message
from scoring.base.refusals import Refusal
from scoring.core import ledger
from scoring.core.signals import restore_progressed
from scoring.exchange import verify
from scoring.exchange.backup import restoring
from scoring.exchange.files import read_within_limit
from scoring.exchange.forms import TimeZoneForm
from scoring.exchange.future import notes_on_sessions_ahead
from scoring.exchange.sessions.importing import import_sessions
from scoring.exchange.sheets import uploads
from scoring.exchange.sheets.planning import open_tables
from scoring.exchange.sources import Source, by_kind, sources_in
from scoring.formatting import numbers
from scoring.models import Ledger, Session, SheetImport
from scoring.play.table.hand_over import take_commands
from scoring.web.access import device_name, heavy, takes_upload
from scoring.web.lookups import number_in
from scoring.web.responses import form_view, posted

_TEMPLATE = "exchange/page.html"
_LINES_SHOWN = 30
_IMPORTS_SHOWN = 20


@dataclass(frozen=True)
class Result:
    heading: str
    lines: Sequence[Message] = ()
    summary: str = ""
    failed: bool = False
    offers_repair: bool = False
    #: The words and route names of the pages that show what was imported.
    links: Sequence[tuple[str, str]] = ()
    undecided_taps: Sequence[dict[str, Any]] = ()

    @property
    def shown(self) -> Sequence[Message]:
        return self.lines[:_LINES_SHOWN]

    @property
    def not_shown(self) -> int:
        return len(self.lines) - len(self.shown)


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    form = _time_zone_form(posted(request))
    return form_view(
        request,
        form,
        _TEMPLATE,
        {"result": _result_of_sheet(request), **_state()},
        save=lambda write: ledger.set_time_zone(
            write=write, time_zone=form.cleaned_data["time_zone"]
        ),
    )


def _action(
    run: Callable[[HttpRequest], Result | HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    @heavy("POST")
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(run)
    def view(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return redirect("data")  # Where a change of language or a bookmark comes back to.
        result = run(request)
        if isinstance(result, HttpResponse):
            return result
        context = {"result": result, "form": _time_zone_form(), **_state()}
        if result.failed:
            context["pasted"] = _pasted(request).decode(errors="replace")
        return render(request, _TEMPLATE, context)

    return view


@takes_upload(limits.UPLOAD_BYTES)
@_action
def import_files(request: HttpRequest) -> Result | HttpResponse:
    """Session files are imported at once. Spreadsheets go on to their preview."""
    pasted = _pasted(request)
    try:
        sources = [
            source
            for upload in request.FILES.getlist("files")
            for source in sources_in(upload.name or "", cast(IO[bytes], upload))
        ]
        if pasted.strip():
            sources += sources_in(_("Pasted cells"), BytesIO(pasted))
        if not (sources or request.FILES):
            advice = _("Choose a file, or paste cells, first.")
            return Result(_("Nothing was imported"), summary=advice, failed=True)
        files = by_kind(sources)
        if files.taps:
            return _import_taps(request, files.taps)
        if not files.sheets:
            return _import_sessions(request, files.sessions)
        _tables, problems = open_tables(files.sheets)
    except Refusal as refusal:
        problems = [refusal.message]
    if not problems and not files.sessions:
        return redirect("import-sheet", uploads.keep(files.sheets))
    summary = (
        "" if problems else _("Import spreadsheets and Bitledger’s own files in separate goes.")
    )
    return Result(_("Nothing was imported"), problems, summary, failed=True)


def _pasted(request: HttpRequest) -> bytes:
    """The page's script sends the cells as a file."""
    if file := request.FILES.get("pasted"):
        file.seek(0)
        return read_within_limit(cast(IO[bytes], file))
    return request.POST.get("pasted", "").encode()


def _import_taps(request: HttpRequest, taps: Sequence[dict[str, Any]]) -> Result:
    outcome = take_commands(taps, device_name(request))
    if not outcome.undecided:
        return Result(_("Unsent taps imported"), outcome.summary)
    heading = _("Some of these taps wait for a decision.")
    return Result(heading, outcome.summary, failed=True, undecided_taps=outcome.undecided)


def _import_sessions(request: HttpRequest, sources: Sequence[Source]) -> Result:
    outcome = import_sessions(sources, device=device_name(request))
    if outcome.problems:
        return Result(_("Nothing was imported"), outcome.problems, failed=True)
    imported, skipped = outcome.imported, outcome.already_here
    heading = ngettext("%(count)s night imported", "%(count)s nights imported", imported)
    summary = ngettext(
        "%(count)s night was here already.", "%(count)s nights were here already.", skipped
    )
    return Result(
        heading % {"count": imported},
        outcome.notes,
        summary % {"count": skipped} if skipped else "",
    )


@takes_upload(limits.UPLOAD_BYTES)
@_action
def restore_backup(request: HttpRequest) -> Result:
    if "backup" not in request.FILES:
        return Result(_("Nothing was restored"), summary=_("Choose a backup first."), failed=True)
    try:
        file = cast(IO[bytes], request.FILES["backup"])
        count = restoring.restore(file, progress=_tell_the_site).sessions
    except Refusal as refusal:
        return Result(_("Nothing was restored"), [refusal.message], failed=True)
    heading = ngettext("%(count)s night restored", "%(count)s nights restored", count)
    return Result(heading % {"count": count}, notes_on_sessions_ahead())


def _tell_the_site(doing: str, done: int, total: int) -> None:
    restore_progressed.send(None, done=done)


@_action
def verify_totals(request: HttpRequest) -> Result:
    report = verify.verify()
    repairs = "repair" in request.POST and bool(report.repairable)
    if repairs:
        verify.repair(report)
    left = report.beyond_repair if repairs else report.findings
    lines = [sentence for finding in left or report.findings for sentence in finding.sentences]
    if not left:
        return Result(
            _("These totals were rebuilt") if repairs else _("Every total is right"), lines
        )
    advice = _("Some facts are impossible. Go back to a backup or a daily copy.")
    return Result(
        _("The check found differences"),
        lines,
        advice if report.beyond_repair else "",
        failed=True,
        offers_repair=any(finding.is_repairable for finding in left),
    )


def _result_of_sheet(request: HttpRequest) -> Result | None:
    """For the addresses that a preview and a take-back lead to."""
    if "gone" in request.GET:
        advice = _("Nothing was imported from it. Choose the file, or paste the cells, again.")
        return Result(_("That preview has expired"), summary=advice, failed=True)
    record = SheetImport.objects.filter(pk=number_in(request, "import")).first()
    if record is None:
        return None
    if record.taken_back_at:
        return Result(_("%(name)s was taken back") % {"name": record.name})
    nights = record.parts.exclude(session=None).count()
    pages = [(_("Past nights"), "history"), (_("Season"), "leaderboard")]
    return Result(
        _("%(name)s was imported") % {"name": record.name},
        summary=numbers.nights(nights) if nights else _("Opening balances"),
        links=pages if nights else [(_("Money"), "balances")],
    )


def _time_zone_form(data: Any = None) -> TimeZoneForm:
    return TimeZoneForm(data, initial={"time_zone": Ledger.load().zone.key})


def _state() -> dict[str, Any]:
    return {
        "has_sessions": Session.objects.exists(),
        "can_restore": restoring.is_empty(),
        "imports": SheetImport.objects.filter(taken_back_at=None).order_by("-pk")[:_IMPORTS_SHOWN],
        "now": timezone.now(),
    }
