from django.urls import include, path

from scoring.views import setup, shell, table, watch

session_patterns = [
    path("table/", table.table, name="table"),
    path("declare/", table.declare, name="declare"),
    path("self-drawn/", table.self_drawn, name="self-drawn"),
    path("run-out/", table.run_out, name="run-out"),
    path("undo/", table.undo_last, name="undo"),
    path("redo/", table.redo_last, name="redo"),
    path("seats/", table.seats, name="seats"),
    path("end/", table.end, name="end"),
    path("play-on/", table.play_on, name="play-on"),
    path("again/", setup.start_again, name="start-again"),
    path("watch-link/", watch.share_link, name="share-watch"),
    path("watch-link/revoke/", watch.revoke_link, name="revoke-watch"),
]

urlpatterns = [
    path("sessions/<id:session_id>/", include(session_patterns)),
    path("watch/<slug:token>", watch.watch, name="watch"),
    path("watch/<slug:token>/qr/<id:qr_id>", watch.payee_qr, name="watch-qr"),
    path("", setup.home, name="home"),
    path("new/", setup.set_up, name="set-up"),
    path("similar-names/", setup.similar_names, name="similar-names"),
    path("echo/", shell.echo, name="echo"),
    path("csrf-token/", shell.csrf_token, name="csrf-token"),
    path("time-zone/first/", shell.first_time_zone, name="first-time-zone"),
]
