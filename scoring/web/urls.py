from django.urls import path

from . import views

urlpatterns = [
    path("echo/", views.echo, name="echo"),
    path("csrf-token/", views.csrf_token, name="csrf-token"),
    path("time-zone/first/", views.first_time_zone, name="first-time-zone"),
]
