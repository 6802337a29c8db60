"""The listening socket, and waitress on it."""

import errno
import socket
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from waitress.server import create_server

from .wsgi import application

THREADS = 8
#: Each phone holds several. Windows can wait on 512 sockets at most.
CONNECTIONS = 500


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host or None, port, 0, socket.SOCK_STREAM, 0, socket.AI_PASSIVE)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        # Unlike waitress's own socket, this one cannot share a taken port on Windows.
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise CommandError(_why_not(host, port, error)) from error


def _why_not(host: str, port: int, error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            return (
                f"Port {port} is already in use. Bitledger may be running in another window. "
                f"If not, choose another port, such as: --port {port % 65535 + 1}"
            )
        case errno.EACCES:
            return f"This user may not use port {port}. Choose one above 1023 with --port."
    return f"Cannot listen on {host!r}, which must be an address of this machine: {error}"


def create(listening: socket.socket) -> Any:
    """A server whose `run()` returns on Ctrl-C, after the requests in hand."""
    host = listening.getsockname()[0]
    # Behind a proxy, wrong guesses are counted against the visitor's address, not the proxy's.
    proxy: dict[str, Any] = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    return create_server(
        application,
        sockets=[listening],
        # It stands in for a missing Host header, as in some health checks.
        server_name=socket.gethostname() if ip_address(host).is_unspecified else host,
        ident="Bitledger",
        threads=THREADS,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=settings.LARGEST_REQUEST_BYTES,
        log_socket_errors=False,  # Phones drop connections all night.
        **(proxy if settings.BEHIND_HTTPS else {}),
    )
