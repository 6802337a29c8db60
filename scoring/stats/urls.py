from django.urls import path

from .views import games, leaderboard, player

urlpatterns = [
    path("leaderboard/", leaderboard.page, name="leaderboard"),
    path("leaderboard/picture/", leaderboard.picture, name="season-picture"),
    path("leaderboard/games/", games.merge, name="merge-games"),
    path("players/<id:player_id>/", player.page, name="player"),
]
