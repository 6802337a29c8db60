from functools import cache

from babel import Locale
from django.utils import translation

from scoring.base.messages import Message


def translated(message: Message) -> str:
    """One of the engine's or the services' sentences, translated."""
    return message.translate(translation)


def current_locale() -> Locale:
    return _locale(translation.get_language() or "en")


@cache
def _locale(language: str) -> Locale:
    return Locale.parse(translation.to_locale(language))
