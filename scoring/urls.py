from django.urls import include, path, register_converter

from .web.converters import CurrencyConverter, IdConverter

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
]
