"""Opening a table by a posted form, as the first release did."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.base import limits
from scoring.base.names import name_key
from scoring.core.expectations import NewestSession, SessionVersion
from scoring.core.players import lookalikes
from scoring.core.standings import latest_seats
from scoring.models import Change, Player
from scoring.play.forms.setup import SetUpForm
from scoring.play.services import sessions
from scoring.web.lookups import number_in, session_or_404
from scoring.web.responses import action_view, form_view, saved, write_from

from .start_page import start_page


def set_up(request: HttpRequest) -> HttpResponse:
    """With `?after=ID`, the next session at that table. Posted, that also ends it."""
    after_id = number_in(request, "after")
    if request.method != "POST":
        return start_page(request, "new", after_id)
    after = session_or_404(pk=after_id) if after_id else None
    form = SetUpForm(request.POST, seated=latest_seats(after) if after else ())
    return form_view(
        request,
        form,
        "play/table/released_form.html",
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


@require_safe
def similar_names(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("new_name", "")[: limits.NAME_LENGTH]
    players = list(Player.current().exclude(pk=number_in(request, "except")))
    is_known = name_key(name) in [player.key for player in players]
    similar = [] if is_known or not name.strip() else lookalikes(name, players)
    return render(request, "core/similar_names.html", {"similar": similar})


def _table_url(change: Change) -> str:
    # A key that was used before gives that first change, which may be of any kind.
    return reverse("table", args=[change.session_id]) if change.session_id else reverse("home")
