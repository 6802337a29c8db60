"""One route for each tap, as the first release had. The table itself now uses `sync`."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from scoring.core.expectations import NewestSession, SessionVersion
from scoring.core.rounds import read_round
from scoring.core.standings import latest_seats
from scoring.games.make_ten.forms import WinForm
from scoring.models import Change
from scoring.play.selectors.sessions import latest_dealer_id
from scoring.play.services import seating, sessions, steps
from scoring.play.views.start_page import start_page
from scoring.web.lookups import number_in, session_or_404
from scoring.web.responses import action_view, form_view, posted, refused, saved, write_from

from .forms import SeatsForm, SetUpForm


@action_view
def declare(request: HttpRequest, session_id: int) -> HttpResponse:
    form = WinForm(request.POST)
    if not form.is_valid():
        return refused(form.first_error())
    steps.record_win(
        write=write_from(request, SessionVersion), session_id=session_id, win=form.win()
    )
    return saved()


@action_view
def self_drawn(request: HttpRequest, session_id: int) -> HttpResponse:
    on = request.POST.get("self_drawn") == "on"
    steps.set_self_drawn(
        write=write_from(request, SessionVersion), session_id=session_id, self_drawn=on
    )
    return saved()


@action_view
def run_out(request: HttpRequest, session_id: int) -> HttpResponse:
    steps.run_out(write=write_from(request, SessionVersion), session_id=session_id)
    return saved()


@action_view
def end(request: HttpRequest, session_id: int) -> HttpResponse:
    sessions.end_session(write=write_from(request, SessionVersion), session_id=session_id)
    return saved(go_to=reverse("settle", args=[session_id]))


def seats(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    seated, mid_round = (
        latest_seats(session),
        session.is_open and read_round(session, session.last_round).has_begun,
    )
    dealer_id = session.next_dealer_id if mid_round else latest_dealer_id(session)
    dealer = next((player.name for player in seated if player.pk == dealer_id), "")
    form = SeatsForm(posted(request), seated=seated, initial={"dealer": dealer})
    return form_view(
        request,
        form,
        "released/form.html",
        {},
        expected=SessionVersion(session.version),
        save=lambda write: seating.change_seats(
            write=write, session_id=session_id, **form.seating()
        ),
        go_to=lambda change: reverse("table", args=[session_id]) if "then" in request.GET else "",
    )


def set_up(request: HttpRequest) -> HttpResponse:
    """Unless it is posted, today's New table. With `?after=ID`, the next session at that table."""
    after_id = number_in(request, "after")
    if request.method != "POST":
        return start_page(request, "new", after_id)
    after = session_or_404(pk=after_id) if after_id else None
    form = SetUpForm(request.POST, seated=latest_seats(after) if after else ())
    return form_view(
        request,
        form,
        "released/form.html",
        {},
        expected=SessionVersion(after.version) if after else None,
        save=lambda write: sessions.start_session(
            write=write, replaces_id=after_id or None, **form.session()
        ),
        go_to=_table_url,
    )


@action_view
def start_again(request: HttpRequest, session_id: int) -> HttpResponse:
    change = sessions.start_again(write=write_from(request, NewestSession), session_id=session_id)
    return saved(go_to=_table_url(change))


def _table_url(change: Change) -> str:
    # A key that was used before gives that first change, which may be of any kind.
    return reverse("table", args=[change.session_id]) if change.session_id else reverse("home")
