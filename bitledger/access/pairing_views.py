"""What a browser meets before it is paired. Nothing here shows a name or a figure."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from bitledger.circles import addresses
from bitledger.errors import not_paired
from bitledger.models import Device
from scoring.core.writes import Write
from scoring.web.access import Role, keeps_score, own_player_id, public

from . import codes, cookies, devices, hosts, phones, previews, spare_keys

_LONGEST_TYPED = 300
_LINK = re.compile(r"(/c/[0-9a-z]+)?/(pair|key|start|join)/[0-9A-Za-z-]+")


def pairing_page(
    request: HttpRequest, *, status: int, error: str = "", typed: str = ""
) -> HttpResponse:
    context = {"error": error, "typed": typed, "start_button": _may_start(request)}
    return not_paired(render(request, "access/pair.html", context, status=status))


@public
@require_http_methods(["GET", "HEAD", "POST"])
def pair(request: HttpRequest) -> HttpResponse:
    """With `?another`, also for a paired browser that has a code for another circle."""
    if request.method == "POST":
        typed = request.POST.get("code", "")
        if path := _path_meant_by(typed):
            return redirect(path)
        if _is_fully_paired(request):
            return _look_elsewhere(request, typed)
        return _redeem(request, typed, shown_again=typed[:_LONGEST_TYPED])
    if _has_its_place(request) and "another" not in request.GET:
        return redirect("home" if keeps_score(request) else "me")
    return pairing_page(request, status=200)


def _look_elsewhere(request: HttpRequest, typed: str) -> HttpResponse:
    """This browser is in this circle already, so a short code can only be the host's."""
    if addresses.current_slug() == addresses.HOST:
        return redirect("home")
    code = codes.plain(typed)
    if code.isascii() and len(code) == codes.LENGTH:
        return redirect(f"{addresses.prefix_of(addresses.HOST)}pair/{code}")
    return _wrong_code(request, typed[:_LONGEST_TYPED])


def _wrong_code(request: HttpRequest, shown_again: str) -> HttpResponse:
    error = _("That code is wrong, or is too old. Check it, or ask for a new one.")
    return pairing_page(request, status=403, error=error, typed=shown_again)


def _path_meant_by(typed: str) -> str:
    """For a link that was pasted, or a code that starts with its circle's slug."""
    if link := _LINK.search(typed[:_LONGEST_TYPED]):
        return link[0]
    code = codes.plain(typed)
    if code.isascii() and len(code) == addresses.SLUG_LENGTH + codes.LENGTH:
        slug, code = code[: addresses.SLUG_LENGTH].lower(), code[addresses.SLUG_LENGTH :]
        return f"{addresses.prefix_of(slug)}pair/{code}"
    return ""


@public
@require_http_methods(["GET", "HEAD", "POST"])
def use_spare_key(request: HttpRequest, key: str) -> HttpResponse:
    """It takes a tap, because the key is kept in a chat, whose preview must pair nothing."""
    if (phone := devices.recognise(key)) and not phone.keeps_score:
        return _use_players_link(request, phone, key)
    if not spare_keys.is_right(key):
        error = _("That spare key is wrong, or has been replaced.")
        return pairing_page(request, status=403, error=error)
    if _is_fully_paired(request):
        return redirect("home")
    if request.method != "POST":
        return render(request, "access/use_spare_key.html")
    return _welcome(request, *devices.admit(user_agent=request.headers.get("User-Agent", "")))


def _use_players_link(request: HttpRequest, phone: Device, secret: str) -> HttpResponse:
    """This browser becomes that same device, so revoking it shuts out every one of them."""
    if keeps_score(request):
        return redirect("home")
    if phone == getattr(request, "device", None):
        return redirect("me")
    if request.method != "POST":
        return render(request, "access/use_spare_key.html", {"is_players": True})
    response = redirect("me")
    cookies.remember(response, phone, secret)
    return response


@public
@require_safe
def pair_by_link(request: HttpRequest, code: str) -> HttpResponse:
    if previews.is_preview(request) and not _is_fully_paired(request):
        # The code is not looked at. A person who was taken for a program has only to tap Pair.
        return pairing_page(request, status=200, typed=code[:40])
    return _redeem(request, code)


@public
@require_POST
def pair_without_code(request: HttpRequest) -> HttpResponse:
    if not _may_start(request):
        return pairing_page(request, status=403)
    return _welcome(request, *devices.admit(user_agent=request.headers.get("User-Agent", "")))


def _redeem(request: HttpRequest, code: str, *, shown_again: str = "") -> HttpResponse:
    player = codes.player_of(code) if getattr(request, "device", None) else None
    if player and player.pk == own_player_id(request):
        return redirect("me")
    if player and keeps_score(request):
        if own_player_id(request):
            return redirect("player", player.pk)  # It is another's, and can be changed there.
        phones.play_as(write=Write(), device=request.device, player_id=player.pk)  # type: ignore[attr-defined]
        return redirect("me")
    if _is_fully_paired(request):
        return redirect("home")
    try:
        device, secret = codes.redeem(
            code,
            address=request.META.get("REMOTE_ADDR", "")[:64],
            user_agent=request.headers.get("User-Agent", ""),
        )
    except codes.WrongCode:
        return _wrong_code(request, shown_again)
    except codes.TooManyGuesses:
        error = _("Too many wrong codes were tried. Wait 5 minutes, then try again.")
        response = pairing_page(request, status=429, error=error, typed=shown_again)
        response["Retry-After"] = codes.GUESS_WINDOW.seconds
        return response
    return _welcome(request, device, secret)


def _welcome(request: HttpRequest, device: Device, secret: str) -> HttpResponse:
    response = redirect("home" if device.keeps_score else "me")
    if replaced := getattr(request, "device", None):
        if device.keeps_score:
            Device.objects.filter(pk=device.pk).update(player=own_player_id(request))
        # A player's phone stays, as its own link may be open in other browsers.
        if replaced.keeps_score:
            replaced.delete()
        elif device.keeps_score:
            cookies.remember(response, replaced, cookies.secret_from(request), is_set_aside=True)
    phones.note_paired(device)
    cookies.remember(response, device, secret)
    return response


def _is_fully_paired(request: HttpRequest) -> bool:
    return getattr(request, "role", None) == Role.SCOREKEEPER


def _has_its_place(request: HttpRequest) -> bool:
    return getattr(request, "role", None) in (Role.SCOREKEEPER, Role.PLAYER)


def _may_start(request: HttpRequest) -> bool:
    return (
        settings.START_BUTTON
        and hosts.is_loopback(request.META.get("REMOTE_ADDR", ""))
        and hosts.is_loopback(hosts.host_of(request))
    )
