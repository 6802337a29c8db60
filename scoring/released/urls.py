from django.urls import include, path

from . import views

session_patterns = [
    path("declare/", views.declare, name="declare"),
    path("self-drawn/", views.self_drawn, name="self-drawn"),
    path("run-out/", views.run_out, name="run-out"),
    path("seats/", views.seats, name="seats"),
    path("end/", views.end, name="end"),
    path("again/", views.start_again, name="start-again"),
]

urlpatterns = [
    path("sessions/<id:session_id>/", include(session_patterns)),
    path("new/", views.set_up, name="set-up"),
]
