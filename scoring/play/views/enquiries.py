"""A player's question about a round, and a scorekeeper's answer."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from scoring.models import Enquiry, Round
from scoring.play.selectors.enquiries import as_they_stand
from scoring.play.services import enquiries
from scoring.web.access import for_players, own_player_id
from scoring.web.forms import Form, TextField
from scoring.web.lookups import player_or_404
from scoring.web.responses import form_view, posted


class QuestionForm(Form):
    note = TextField(label=_("What looks wrong?"))


class AnswerForm(Form):
    note = TextField(label=_("Or answer"))


@for_players
def ask(request: HttpRequest, round_id: int) -> HttpResponse:
    if not (player_id := own_player_id(request)):
        raise Http404
    round, form = get_object_or_404(Round, pk=round_id), QuestionForm(posted(request))
    return form_view(
        request,
        form,
        "play/enquiries/ask.html",
        {"number": round.number},
        save=lambda write: enquiries.ask(
            write=write,
            session_id=round.session_id,
            round_key=round_id,
            player=player_or_404(player_id),
            note=form.cleaned_data["note"],
        ),
    )


def answer(request: HttpRequest, enquiry_id: int) -> HttpResponse:
    if not (found := as_they_stand(Enquiry.objects.filter(pk=enquiry_id))):
        raise Http404
    form = AnswerForm(posted(request))
    return form_view(
        request,
        form,
        "play/enquiries/answer.html",
        {"asked": found[0], "session": found[0].enquiry.session},
        save=lambda write: enquiries.answer(
            write=write, enquiry_id=enquiry_id, note=form.cleaned_data["note"]
        ),
    )
