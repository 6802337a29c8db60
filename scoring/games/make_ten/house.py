"""House rules in words."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.base.messages import Message
from scoring.formatting.language import translated
from scoring.rules import HouseRules, Play, Variant
from scoring.rules.house import NO_DOUBLING, SETTINGS

PRESETS = {
    "classic": HouseRules.preset(Variant.CLASSIC),
    "revised": HouseRules.preset(Variant.REVISED),
    "no_doubling": NO_DOUBLING,
}
PRESET_NAMES = {"classic": _("Classic"), "revised": _("Revised"), "no_doubling": _("No doubling")}
PRESET_LINES = {
    "classic": _("Self-drawn and one colour each double. An opening win pays 20."),
    "revised": _("A streak doubles. An opening win pays 10. Goes with single play."),
    "no_doubling": _("Classic with nothing doubled: 10 at most."),
}
PLAY_LINES = {
    Play.ELIMINATION: _("The winner leaves, and the rest play on."),
    Play.SINGLE: _("The first win ends the round."),
}
#: What a preset sets, and a house may switch by itself.
SWITCHES = tuple(key for key, setting in SETTINGS.items() if setting.in_variants)


def matching_preset(rules: HouseRules) -> str | None:
    for name, preset in PRESETS.items():
        if all(getattr(rules, switch) == getattr(preset, switch) for switch in SWITCHES):
            return name
    return None


def variant_name(rules: HouseRules) -> str:
    if preset := matching_preset(rules):
        return str(PRESET_NAMES[preset])
    return gettext("%(variant)s, changed") % {"variant": PRESET_NAMES[rules.variant]}


def choice_name(key: str, value: object) -> str:
    name = SETTINGS[key].choices[value]
    return translated(name) if isinstance(name, Message) else str(name)


def value_name(rules: HouseRules, key: str) -> str:
    return choice_name(key, getattr(rules, key))


def settings_in_words(rules: HouseRules) -> list[tuple[str, str]]:
    return [(translated(one.label), value_name(rules, key)) for key, one in SETTINGS.items()]
