from django.urls import include, path, register_converter

from .converters import CurrencyConverter, IdConverter

register_converter(IdConverter, "id")
register_converter(CurrencyConverter, "currency")

urlpatterns = [
    path("", include("scoring.urls.table")),
    path("", include("scoring.urls.money")),
    path("", include("scoring.urls.history")),
    path("", include("scoring.urls.cards")),
    path("", include("scoring.urls.data")),
]
