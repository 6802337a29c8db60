"""The listening socket, and waitress on it."""

import ctypes
import errno
import gc
import platform
import socket
import sys
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from waitress.server import create_server

from scoring.base import limits

from . import open_files
from .connection import Connection
from .turns import THREADS, Turns
from .wsgi import application

#: Each phone holds several. Windows can wait on 512 sockets at most.
CONNECTIONS = 500
_FIRST_OPEN_PORT = 1024
#: A save gives the processor up at every query. Beside an import, it would wait 5 ms each time.
_SWITCH_THREADS_SECONDS = 0.0002
# The settings of glibc's mallopt.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BYTES = 4 * 2**20


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host or None, port, 0, socket.SOCK_STREAM, 0, socket.AI_PASSIVE)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        if ip_address(address[0]).is_unspecified:
            # macOS and Windows would listen beside a program that has the port on loopback, and
            # that program would then get this computer's browser, with its pairing link.
            loopback = "127.0.0.1" if family == socket.AF_INET else "::1"
            socket.create_server((loopback, port), family=family).close()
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
        case errno.EACCES if port < _FIRST_OPEN_PORT and sys.platform != "win32":
            return f"This user may not use port {port}. Choose one above 1023 with --port."
        case errno.EACCES:
            # Windows reserves ports by the hundred, so the next one would fail too.
            return (
                f"The system has reserved port {port}, as Windows does for Hyper-V and WSL, or "
                f"another program holds it. Choose a distant one, such as: "
                f"--port {18000 if port < 17000 else 8000}"
            )
    return f"Cannot listen on {host!r}, which must be an address of this machine: {error}"


def _give_back_large_blocks() -> None:
    """Left to itself, glibc keeps for each thread as much memory as its largest upload took."""
    if platform.libc_ver()[0] == "glibc":
        for setting in (_M_MMAP_THRESHOLD, _M_TRIM_THRESHOLD):
            ctypes.CDLL(None).mallopt(setting, _LARGE_BYTES)


def create(listening: socket.socket) -> Any:
    """A server whose `run()` returns on Ctrl-C, after the requests in hand."""
    _give_back_large_blocks()
    # What is loaded by now stays for good, so the garbage collector need not search it again.
    gc.freeze()
    sys.setswitchinterval(_SWITCH_THREADS_SECONDS)
    host = listening.getsockname()[0]
    # Behind a proxy, wrong guesses are counted against the visitor's address, not the proxy's.
    proxy: dict[str, Any] = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    server: Any = create_server(
        application,
        sockets=[listening],
        # It stands in for a missing Host header, as in some health checks.
        server_name=socket.gethostname() if ip_address(host).is_unspecified else host,
        ident="Bitledger",
        threads=THREADS,
        connection_limit=min(CONNECTIONS, open_files.limit() // 2),
        asyncore_use_poll=True,
        max_request_body_size=limits.UPLOAD_BYTES,
        log_socket_errors=False,  # Phones drop connections all night.
        **(proxy if settings.BEHIND_HTTPS else {}),
    )
    server.channel_class = Connection
    server.add_task = Turns(server.add_task).add
    return server
