"""A gathering's page, and joining and parting its tables."""

from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from scoring.models import Change, Entry, Ledger
from scoring.money.selectors.effects import changes_from, effect_of
from scoring.money.selectors.gatherings import gathering_context
from scoring.money.selectors.results import gathering_results
from scoring.money.selectors.state import carried_tabs
from scoring.money.selectors.tabs import onward_tabs
from scoring.play.forms.gatherings import JoinForm, NameForm
from scoring.play.selectors.sessions import summarise
from scoring.play.services import gatherings
from scoring.web.access import for_players
from scoring.web.etags import ledger_etag
from scoring.web.live import live
from scoring.web.lookups import gathering_or_404, session_or_404
from scoring.web.responses import action_view, form_view, posted, saved, write_from


@for_players
@live(ledger_etag)
def gathering_page(request: HttpRequest, gathering_id: int) -> HttpResponse:
    context = gathering_context(gathering_results(gathering_or_404(gathering_id)))
    return TemplateResponse(request, "money/gathering.html", context | {"ledger": Ledger.load()})


def rename(request: HttpRequest, gathering_id: int) -> HttpResponse:
    form = NameForm(posted(request), initial={"name": gathering_or_404(gathering_id).name})
    return form_view(
        request,
        form,
        "play/gatherings/name.html",
        {},
        save=lambda write: gatherings.name_gathering(
            write=write, gathering_id=gathering_id, name=form.cleaned_data["name"]
        ),
    )


def join(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    form = JoinForm(posted(request), session=session)
    gathered = [one.settling_tab.pk for one in (session, *form.offered) if one.gathering_id]
    context = {
        "session": session,
        "summaries": summarise(form.offered),
        "ledger": Ledger.load(),
        "netted": carried_tabs(gathered),
    }
    return form_view(
        request,
        form,
        "play/gatherings/join.html",
        context,
        save=lambda write: gatherings.gather(
            write=write,
            session_ids=[session_id, *form.cleaned_data["nights"]],
            name=form.cleaned_data["name"],
        ),
        go_to=_its_gathering,
    )


def part(request: HttpRequest, session_id: int) -> HttpResponse:
    if request.method == "POST":
        return _part(request, session_id=session_id)
    session = session_or_404(pk=session_id)
    if not session.gathering:
        raise Http404
    tab = session.gathering.tab
    carried = session.tab.entries.filter(purpose=Entry.Purpose.GATHERED, voided_at=None)
    own = Entry.objects.filter(tab__in=onward_tabs(session.tab), onto=None, voided_at=None)
    context = {
        "session": session,
        "tab": tab,
        "effect": effect_of(tab, changes_from(carried)),
        "was_paid": own.filter(kind=Entry.Kind.PAYMENT).exists(),
    }
    return TemplateResponse(request, "play/gatherings/part.html", context)


@action_view
def _part(request: HttpRequest, session_id: int) -> HttpResponse:
    gatherings.part(write=write_from(request), session_id=session_id)
    return saved()


def _its_gathering(change: Change) -> str:
    assert change.tab
    gathering = session_or_404(tab=change.tab).gathering
    return gathering.get_absolute_url() if gathering else ""
