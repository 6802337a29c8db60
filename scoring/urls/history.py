from django.urls import include, path

from scoring.views import corrections, history, players, statistics

session_patterns = [
    path("", history.session_page, name="session"),
    path("log/", history.session_log, name="session-log"),
    path("correct/", corrections.correct_session, name="correct-session"),
    path("rounds/<id:number>/", corrections.correct_round, name="correct-round"),
    path("rounds/add/", corrections.add_round, name="add-round"),
]

player_patterns = [
    path("", players.player_page, name="player"),
    path("rename/", players.rename, name="rename-player"),
    path("archive/", players.archive, name="archive-player"),
    path("merge/", players.merge, name="merge-player"),
    path("qr/", players.set_qr, name="set-qr"),
]

urlpatterns = [
    path("history/", history.history, name="history"),
    path("log/", history.ledger_log, name="ledger-log"),
    path("sessions/<id:session_id>/", include(session_patterns)),
    path("leaderboard/", statistics.leaderboard, name="leaderboard"),
    path("players/", players.everyone, name="players"),
    path("players/add/", players.add, name="add-player"),
    path("players/<id:player_id>/", include(player_patterns)),
    path("qrs/<id:qr_id>/", players.show_qr, name="payment-qr"),
    path("qrs/<id:qr_id>/remove/", players.remove_qr, name="remove-qr"),
]
