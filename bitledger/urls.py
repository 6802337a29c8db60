from django.urls import include, path
from django.views.i18n import set_language

from scoring.views.access import public

urlpatterns = [
    path("", include("scoring.urls")),
    path("language/", public(set_language), name="set_language"),
]
