"""A player's name, their colour, and merging two."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.models import Player
from scoring.web.forms import ChoiceField, Form, PlayerField, TextField

#: In the order of `base.css`.
COLOUR_NAMES = (
    _("Blue"),
    _("Orange"),
    _("Purple"),
    _("Teal"),
    _("Pink"),
    _("Green"),
    _("Brown"),
    _("Grey"),
    _("Crimson"),
    _("Mustard"),
    _("Indigo"),
    _("Plum"),
)


class NameForm(Form):
    new_name = TextField(label=_("Name"), limit=limits.NAME_LENGTH)
    #: The name that the screen showed.
    was = TextField(limit=limits.NAME_LENGTH, required=False)


class ColourForm(Form):
    colour = ChoiceField(choices=list(enumerate(COLOUR_NAMES)), coerce=int)


class MergeForm(Form):
    kept = PlayerField(Player.current(), label=_("The player to keep"), empty_label="—")

    def __init__(self, *args: Any, spare: Player, **options: Any) -> None:
        super().__init__(*args, **options)
        field = self.fields["kept"]
        assert isinstance(field, PlayerField)
        field.queryset = Player.current().exclude(pk=spare.pk)
