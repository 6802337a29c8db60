from django.urls import include, path

urlpatterns = [
    path("", include("scoring.urls.table")),
    path("", include("scoring.urls.cards")),
    path("", include("scoring.urls.data")),
]
