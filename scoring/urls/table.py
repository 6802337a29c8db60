from django.urls import path

from scoring.views import shell

urlpatterns = [
    path("csrf-token/", shell.csrf_token, name="csrf-token"),
    path("time-zone/first/", shell.first_time_zone, name="first-time-zone"),
]
