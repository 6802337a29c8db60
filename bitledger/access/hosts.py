"""This machine's names and addresses: which to answer to, and which to hand to other devices."""

import socket
from functools import cache, partial
from ipaddress import IPv4Address, ip_address

import ifaddr
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port

from bitledger import errors
from bitledger.delivery import Handler

# What home routers and mDNS put after a machine's name. None can be registered in public DNS.
_LOCAL_SUFFIXES = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale")
_VIRTUAL_WORDS = ("virtual", "vmware", "vpn")


def own_hosts_only(get_response: Handler) -> Handler:
    """Refuses a Host that is not this machine's, which defeats DNS rebinding.

    Also sets `request.origin_for_others()`, for the app's links and QR codes.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _is_own(host_of(request)):
            return errors.wrong_host(request)
        request.origin_for_others = partial(origin_for_others, request)  # type: ignore[attr-defined]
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
    if host in settings.OTHER_HOSTS or host in _own_hosts() or is_loopback(host):
        return True
    _own_hosts.cache_clear()  # The machine may have joined another network.
    return host in _own_hosts()


@cache
def _own_hosts() -> frozenset[str]:
    name = socket.gethostname().lower()
    names = {name, *(name.partition(".")[0] + suffix for suffix in _LOCAL_SUFFIXES)}
    addresses = {
        ip.ip if isinstance(ip.ip, str) else ip.ip[0]
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    }
    return frozenset(names | addresses) - {""}


def lan_addresses() -> list[str]:
    """The addresses at which other devices may reach this machine, the likeliest first."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(_VIRTUAL_ADAPTERS) or any(word in name for word in _VIRTUAL_WORDS)
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str)):
            if not (address.is_loopback or address.is_link_local):
                ranks[str(address)] = (virtual, not address.is_private)
    return sorted(ranks, key=ranks.__getitem__)


def origins(host: str, port: int) -> list[str]:
    """Where a server that listens on this address is found, the best for other devices first."""
    if settings.PUBLIC_URL:
        return [settings.PUBLIC_URL]
    hosts = (lan_addresses() or ["127.0.0.1"]) if ip_address(host).is_unspecified else [host]
    return [origin(host, port) for host in hosts]


def origin(host: str, port: int | str) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def origin_for_others(request: HttpRequest) -> str:
    """The start of a link for another device, to which "localhost" would mean itself."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    only_here = is_loopback(request.META["SERVER_NAME"])  # It listens on nothing else.
    if is_loopback(host_of(request)) and not only_here and (addresses := lan_addresses()):
        return origin(addresses[0], request.get_port())
    return f"{request.scheme}://{request.get_host()}"
