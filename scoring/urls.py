from django.urls import include, path, register_converter
from django.urls.converters import IntConverter, StringConverter


class IdConverter(IntConverter):
    """Short enough for any database's integers."""

    regex = "[0-9]{1,18}"


class CurrencyConverter(StringConverter):
    regex = "[A-Z]{3}"


register_converter(IdConverter, "id")
register_converter(CurrencyConverter, "currency")

urlpatterns = [
    path("", include("scoring.play.urls")),
    path("", include("scoring.money.urls")),
    path("", include("scoring.players.urls")),
    path("", include("scoring.me.urls")),
    path("", include("scoring.stats.urls")),
    path("", include("scoring.learn.urls")),
    path("", include("scoring.exchange.urls")),
    path("", include("scoring.web.urls")),
    path("", include("scoring.released.urls")),
]
