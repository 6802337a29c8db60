"""This machine's names and addresses: which to answer to, and which to hand to other devices."""

import re
import socket
from contextlib import closing
from functools import cache, partial
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import DEFAULT_DB_ALIAS, connections
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port

from bitledger import errors
from bitledger.delivery import Handler
from bitledger.models import Listener

from . import adapters

# What home routers put after a machine's name. None can be registered in public DNS.
_LOCAL_SUFFIXES = ("", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
# Bonjour and Avahi announce a name of their own choosing, which need not be the host name.
_MDNS_NAME = re.compile(r"[^.]+\.local")


def own_hosts_only(get_response: Handler) -> Handler:
    """Refuses a Host that is not this machine's, which defeats DNS rebinding.

    Also sets `request.origin_for_others()` and `request.spare_origins()`, for links and QR codes.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _is_own(host_of(request)):
            return errors.wrong_host(request)
        request.origin_for_others = partial(origin_for_others, request)  # type: ignore[attr-defined]
        request.spare_origins = partial(spare_origins, request)  # type: ignore[attr-defined]
        return get_response(request)

    return middleware


def host_of(request: HttpRequest) -> str:
    """The name or address in the Host header; empty if that is malformed."""
    try:
        return split_domain_port(request.get_host())[0].strip("[]")
    except DisallowedHost:
        return ""


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_own(host: str) -> bool:
    if host in settings.OTHER_HOSTS or host in _own_hosts():
        return True
    if is_loopback(host) or _MDNS_NAME.fullmatch(host):
        return True
    _own_hosts.cache_clear()  # The machine may have joined another network.
    return host in _own_hosts()


@cache
def _own_hosts() -> frozenset[str]:
    name = socket.gethostname().lower()
    names = {name, *(name.partition(".")[0] + suffix for suffix in _LOCAL_SUFFIXES)}
    return frozenset(names | adapters.all_addresses()) - {""}


def origins(host: str, port: int) -> list[str]:
    """Where a server that listens on this address is found, the best for other devices first."""
    if settings.PUBLIC_URL:
        return [settings.PUBLIC_URL]
    if not ip_address(host).is_unspecified:
        return [origin(host, port)]
    return [origin(address, port) for address in adapters.lan_addresses() or ["127.0.0.1"]]


def last_origins() -> list[str]:
    """For a command, which has only the host's ledger to tell it where `serve` listens."""
    try:
        with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as ledger:
            cursor = ledger.cursor()
            cursor.execute("SELECT host, port FROM bitledger_listener")
            listened = cursor.fetchone()
    except DatabaseError:
        listened = None
    usual = Listener()
    return origins(*listened or (usual.host, usual.port))


def origin(host: str, port: int | str) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def origin_for_others(request: HttpRequest) -> str:
    """The start of a link for another device, to which "localhost" would mean itself."""
    return _origins_for_others(request)[0]


def is_on_home_network(request: HttpRequest) -> bool:
    """Whether its links open only on the network that it is on."""
    host = urlsplit(origin_for_others(request)).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", *filter(None, _LOCAL_SUFFIXES)))


def spare_origins(request: HttpRequest) -> list[str]:
    """Where else to try, when `origin_for_others` had to guess at the right network."""
    return _origins_for_others(request)[1:]


def _origins_for_others(request: HttpRequest) -> list[str]:
    if settings.PUBLIC_URL:
        return [settings.PUBLIC_URL]
    only_here = is_loopback(request.META["SERVER_NAME"])  # It listens on nothing else.
    if is_loopback(host_of(request)) and not only_here and (addresses := adapters.lan_addresses()):
        return [origin(address, request.get_port()) for address in addresses]
    return [f"{request.scheme}://{request.get_host()}"]
