from django.urls import path

from . import views

urlpatterns = [
    path("similar-names/", views.similar_names, name="similar-names"),
    path("players/", views.everyone, name="players"),
    path("players/add/", views.add, name="add-player"),
    path("players/<id:player_id>/rename/", views.rename, name="rename-player"),
    path("players/<id:player_id>/colour/", views.choose_colour, name="player-colour"),
    path("players/<id:player_id>/archive/", views.archive, name="archive-player"),
    path("players/<id:player_id>/merge/", views.merge, name="merge-player"),
]
