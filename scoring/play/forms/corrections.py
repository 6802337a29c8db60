"""Correcting a whole session, or a run of its rounds. Each game has the form for one round."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.core.rounds import terms_used
from scoring.formatting.language import translated
from scoring.games.forms import RoundForm, player_field
from scoring.games.registry import DEFAULT_TERMS, game_of
from scoring.models import Player, Session
from scoring.models.records import TermsRecord
from scoring.parsing.currencies import decimals
from scoring.web.forms import CompositeForm, Form, NightField, TextField, WholeNumberField

from .terms import StakeForm, TermsForm, stake_initial


class AddedRoundForm(CompositeForm):
    number = WholeNumberField(label=_("It was round number"), min_value=1)

    def __init__(self, *args: Any, round_form: RoundForm, **options: Any) -> None:
        super().__init__(*args, **options)
        self.round_form = round_form

    def parts(self) -> list[Any]:
        return [self.round_form]

    def clean(self) -> None:
        if self.round_form.is_valid() and not self.round_form.corrected().has_begun:
            self.add_error(None, _("Enter what happened in this round."))


class RunForm(Form):
    """Rounds `first` to `last`, both included."""

    first = WholeNumberField(label=_("From round"), min_value=1)
    last = WholeNumberField(label=_("To round"), min_value=1)

    def run(self) -> tuple[int, int]:
        return self.cleaned_data["first"], self.cleaned_data["last"]


class RunTermsForm(RunForm, TermsForm):
    pass


class ReplacePlayerForm(RunForm):
    def __init__(
        self, *args: Any, session: Session, players: Sequence[Player], **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self.players = {player.pk: player for player in players}
        present = [player for player in players if player.pk in session.roster]
        self.fields["old"] = player_field(_("Who was written down"), present, required=True)
        self.fields["new"] = player_field(_("Who really played"), players, required=True)
        for name in ("old", "new"):
            self.fields[name].error_messages["required"] = _("Choose two different players.")

    def old_and_new(self) -> tuple[Player, Player]:
        return self.players[self.cleaned_data["old"]], self.players[self.cleaned_data["new"]]


class SessionForm(CompositeForm, StakeForm):
    """It shows the first stake and house rules. Either, once changed, applies to every round."""

    name = TextField(label=_("Table name (optional)"), limit=limits.NAME_LENGTH, required=False)
    day = NightField(label=_("Date"))
    time = forms.TimeField(
        label=_("Time"),
        widget=forms.TimeInput({"type": "time"}, format="%H:%M"),
        error_messages=dict.fromkeys(("required", "invalid"), _("Enter a time, such as 19:30.")),
    )
    voided = forms.BooleanField(
        label=_("Void the whole night"),
        help_text=_("Its points and debts stop counting. Payments stand, and show as owed back."),
        required=False,
    )

    def __init__(self, data: Any = None, *, session: Session, zone: ZoneInfo) -> None:
        self.zone, started = zone, session.started_at.astimezone(zone)
        self.used = terms_used(session)
        self.terms = min(
            self.used,
            key=lambda one: (one.game != DEFAULT_TERMS.game, not game_of(one).takes_stake(one)),
        )
        initial = stake_initial(self.terms, session.currency) | {
            "name": session.name,
            "day": started.date(),
            "time": started.time().replace(second=0, microsecond=0),
            "voided": session.voided,
        }
        super().__init__(data, initial=initial)
        self.game = game_of(self.terms)
        self.fields["stake"].label = translated(self.game.stake_label(self.terms))
        rules_form = self.game.rules_form
        self.rules = rules_form(data, initial=rules_form.initial_for(self.terms))

    def basis(self) -> object:
        shown = json.loads(json.dumps(self.rules.initial)) | dict(self.initial)
        return f"{shown}{self.used[1:] or ''}"

    def parts(self) -> list[Any]:
        return [self.rules]

    def takes_stake(self) -> bool:
        return self.game.takes_stake(self.terms)

    def clean_currency(self) -> str:
        """Amounts are kept in smallest units, so that $20.00 would become 2,000 ៛."""
        was, now = self.initial["currency"], str(self.cleaned_data["currency"])
        has_amounts = not all(game_of(one).takes_stake(one) for one in self.used)
        if was and now and has_amounts and decimals(was) != decimals(now):
            cause = _(
                "Amounts were entered in %(currency)s, and would mean something else in that one."
            )
            raise forms.ValidationError(cause % {"currency": was})
        return now

    def settings(self) -> dict[str, Any]:
        data = self.cleaned_data
        settings = {name: data[name] for name in ("name", "currency", "voided")}
        if {"day", "time"} & set(self.changed_data):
            settings["started_at"] = datetime.combine(data["day"], data["time"], self.zone)
        return settings

    def change_terms(self, terms: TermsRecord) -> TermsRecord:
        stake, is_same_game = self.cleaned_data["stake"], terms.game_key == self.terms.game_key
        # Scores that were entered as money stay money, unless it is their stake that was changed.
        is_shown = is_same_game and terms.stake == self.terms.stake
        stays_money = stake and game_of(terms).scores_are_money(terms) and not is_shown
        # So much a match is no stake for each point, unless the night had or will have none.
        is_for_other = game_of(terms).stake_label(terms) != self.game.stake_label(self.terms)
        keeps_own = stays_money or (is_for_other and stake and terms.stake)
        if is_same_game and self.rules.applied_to(self.terms) != self.terms:
            terms = self.rules.applied_to(terms)
        if stake == self.terms.stake or keeps_own:
            return terms
        return game_of(terms).at_stake(terms, stake)
