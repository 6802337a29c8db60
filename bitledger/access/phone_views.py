"""The ways by which a browser becomes a player's phone."""

import secrets

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from bitledger.circles.addresses import current_slug
from bitledger.models import Device, Profile
from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.models import Player
from scoring.money.selectors.tabs import unsettled
from scoring.web.access import Role, allow, for_players, keeps_score, own_player_id, public
from scoring.web.live import SEEN
from scoring.web.lookups import player_or_404
from scoring.web.responses import action_view, saved, write_from

from . import codes, cookies, hosts, phones, previews
from .cookies import DeviceRequest


@require_POST
def show_invitation(request: HttpRequest) -> HttpResponse:
    token = phones.invite_token()
    return render(request, "access/invite.html", {"token": token, **_link(request, "join", token)})


@allow(Role.SCOREKEEPER)
@require_POST
def replace_invitation(request: HttpRequest) -> HttpResponse:
    phones.replace_invitation(request.POST.get("token", "").replace("\0", "") or "none")
    return show_invitation(request)


@public
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, invite: str) -> HttpResponse:
    """Who are you? Only the group's name and its players' names are shown."""
    known = Profile.load().invite_token
    if not (known and constant_time_compare(invite, known)):
        if own_player_id(request):
            return redirect("me")  # From an old reminder.
        raise Http404
    asking = getattr(request, "asking", None)
    if own_player_id(request) or (asking and "again" not in request.GET):
        return redirect("waiting")
    listed = Player.current().filter(Q(archived=False) | Q(pk__in=unsettled().values("player")))
    players = [] if previews.is_preview(request) else list(listed)
    chosen = next((one for one in players if str(one.pk) == request.POST.get("player")), None)
    problem = _("Choose one of these.") if request.method == "POST" else ""
    if chosen:
        try:
            return _ask(request, chosen)
        except Refusal as refusal:
            problem = translated(refusal.message)
    context = {"players": players, "problem": problem, "attempt": secrets.token_hex(16)}
    return render(request, "access/join.html", context, status=422 if problem else 200)


def _ask(request: HttpRequest, player: Player) -> HttpResponse:
    if keeps_score(request):
        phones.play_as(write=write_from(request), device=request.device, player_id=player.pk)  # type: ignore[attr-defined]
        return redirect("me")
    # The same for a second tap, and unknown to anyone without this browser's CSRF cookie.
    tap = [current_slug(), request.META["CSRF_COOKIE"], request.POST.get("attempt"), player.pk]
    secret = salted_hmac("player's phone", repr(tap), algorithm="sha256").hexdigest()[:48]
    user_agent, earlier = request.headers.get("User-Agent", ""), getattr(request, "asking", None)
    device = phones.ask(player.pk, user_agent=user_agent, secret=secret, earlier=earlier)
    response = redirect("waiting")
    cookies.remember(response, device, secret)
    return response


@public
@require_safe
def waiting(request: HttpRequest) -> HttpResponse:
    asking = getattr(request, "asking", None)
    if seen := request.headers.get(SEEN):
        if asking and seen == asking.status:
            return HttpResponse()
        raise Http404  # The page then loads afresh.
    if not asking:
        return redirect("me" if own_player_id(request) else "home")
    context = {"asking": asking, "etag": asking.status}
    return render(request, "access/waiting.html", context)


@action_view
def let_in(request: HttpRequest, phone_id: int, player_id: int) -> HttpResponse:
    phones.let_in(write=write_from(request), device_id=phone_id, player_id=player_id)
    return saved()


@action_view
def turn_down(request: HttpRequest, phone_id: int) -> HttpResponse:
    phones.turn_down(write=write_from(request), device_id=phone_id)
    return saved()


@require_POST
def player_code(request: HttpRequest, player_id: int) -> HttpResponse:
    player = player_or_404(player_id)
    code = codes.issue(player=player)
    has_phone = Device.objects.filter(player=player, status=Device.Status.ADMITTED).exists()
    context = {"player": player, "code": codes.spaced(code), "has_phone": has_phone}
    return render(
        request, "access/player_code.html", context | _link(request, "pair-by-link", code)
    )


@action_view
def play_as(request: DeviceRequest, player_id: int) -> HttpResponse:
    """With the field "off", this device is that player's no longer."""
    is_off = "off" in request.POST
    chosen = None if is_off else player_id
    phones.play_as(write=write_from(request), device=request.device, player_id=chosen)
    return saved(go_to="" if is_off else reverse("me"))


@for_players
@require_POST
def own_link(request: DeviceRequest) -> HttpResponse:
    """A scorekeeper's secret is never put in a link."""
    if request.device.keeps_score:
        raise Http404
    link = _link(request, "use-spare-key", cookies.secret_from(request))
    return render(request, "access/own_link.html", link)


def _link(request: HttpRequest, route: str, secret: str) -> dict[str, str]:
    path = reverse(route, args=[secret])
    return {"path": path, "address": hosts.origin_for_others(request) + path}
