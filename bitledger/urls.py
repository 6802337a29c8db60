from django.urls import include, path, re_path
from django.views.i18n import set_language

from bitledger import errors
from scoring.web.access import public

from . import views
from .access import device_views, pairing_views, phone_views
from .circles import start_views
from .circles import views as circle_views

urlpatterns = [
    path("", include("scoring.urls")),
    path("language/", public(set_language), name="set_language"),
    re_path(r"^healthz/?$", views.health, name="health"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
    re_path(r"^pair/?$", pairing_views.pair, name="pair"),
    re_path(r"^pair/(?P<code>[^/]+)/?$", pairing_views.pair_by_link, name="pair-by-link"),
    path("pair-without-code/", pairing_views.pair_without_code, name="pair-without-code"),
    re_path(r"^key/(?P<key>\w+)/?$", pairing_views.use_spare_key, name="use-spare-key"),
    re_path(r"^start/?$", start_views.start, name="start-circle"),
    re_path(r"^start/(?P<invitation>\w+)/?$", start_views.start, name="start-invited"),
    re_path(r"^join/(?P<invite>\w+)/?$", phone_views.join, name="join"),
    path("waiting/", phone_views.waiting, name="waiting"),
    path("invite/", phone_views.show_invitation, name="invite"),
    path("invite/replace/", phone_views.replace_invitation, name="replace-invitation"),
    path("me/link/", phone_views.own_link, name="own-link"),
    path("players/<id:player_id>/phone/", phone_views.player_code, name="player-code"),
    path("players/<id:player_id>/me/", phone_views.play_as, name="play-as"),
    path("phones/<id:phone_id>/let-in/<id:player_id>/", phone_views.let_in, name="let-in"),
    path("phones/<id:phone_id>/turn-down/", phone_views.turn_down, name="turn-down"),
    path("more/", views.more, name="more"),
    path("group/", circle_views.circle_page, name="circle"),
    path("group/spare-key/", circle_views.spare_key, name="spare-key"),
    path("group/home-screen/", circle_views.home_screen, name="home-screen"),
    path("group/delete/", circle_views.delete, name="delete-circle"),
    path("devices/", device_views.device_list, name="devices"),
    path("devices/code/", device_views.new_code, name="device-code"),
    path("devices/<int:pk>/rename/", device_views.rename, name="device-rename"),
    path("devices/<int:pk>/revoke/", device_views.revoke, name="device-revoke"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
