"""Merging two games, and parting them again."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from scoring.core.writes import Write
from scoring.games.sameness import Games, merge_games, part_game
from scoring.models import Change, Ledger
from scoring.web.forms import ChoiceField, Form
from scoring.web.responses import form_view, posted


class MergeGamesForm(Form):
    spare = ChoiceField(label=_("This game"), required=False)
    kept = ChoiceField(label=_("Counts as"), required=False)
    #: Sent by the button that parts a merged game.
    part = ChoiceField(required=False)

    def __init__(self, data: Any, games: Games) -> None:
        super().__init__(data)
        names = games.names(key for key, terms in games.terms.items() if terms.name)
        apart = sorted((name, key) for key, name in names.items() if key not in games.merged)
        self.merged = [(key, names[key], names[kept]) for key, kept in games.merged.items()]
        choices = {"spare": apart, "kept": apart, "part": [(key, key) for key in games.merged]}
        for name, offered in choices.items():
            field = self.fields[name]
            assert isinstance(field, ChoiceField)
            field.choices = [("", "—"), *((key, words) for words, key in offered)]


def merge(request: HttpRequest) -> HttpResponse:
    form = MergeGamesForm(posted(request), Games(Ledger.load()))

    def save(write: Write) -> Change:
        data = form.cleaned_data
        if data["part"]:
            return part_game(write=write, spare=data["part"])
        return merge_games(write=write, spare=data["spare"], kept=data["kept"])

    return form_view(
        request,
        form,
        "stats/merge_games.html",
        {},
        save=save,
        go_to=lambda _change: reverse("leaderboard"),
    )
