import os
import signal
import sys
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from ipaddress import ip_address
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import Error as DatabaseError
from django.db import connection

from bitledger import __version__, server
from bitledger.access import codes, hosts, terminal
from bitledger.circles import caretaker
from bitledger.database import copies, failures
from bitledger.models import Circle, Listener


def port_number(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 5 and int(text) <= 65535):
        raise ArgumentTypeError("a port is a whole number from 0 to 65535")
    return int(text)


class Command(BaseCommand):
    help = "Serve the app to this computer and its network."

    def add_arguments(self, parser: ArgumentParser) -> None:
        usual = Listener()
        parser.add_argument(
            "--host",
            default=usual.host,
            help="the address to listen on (default: all; 127.0.0.1 for this computer only)",
        )
        parser.add_argument(
            "--port",
            type=port_number,
            default=usual.port,
            help="the port to listen on (default: %(default)s; 0 for any free one)",
        )
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")

    def handle(self, *, host: str, port: int, no_browser: bool, **options: Any) -> None:
        with server.listen(host, port) as listening:
            self.host, self.port = listening.getsockname()[:2]
            waitress = server.create(listening)
            code = self.open_own_circle()
            with suppress(KeyboardInterrupt):
                if code and not no_browser and _has_a_screen():
                    self.open_browser()
                self.greet(code)
                caretaker.start()
                self.answer_enter()
                waitress.run()
        with suppress(DatabaseError):
            codes.withdraw_if_unused(code)
        self.say("\nStopped.")

    def open_own_circle(self) -> str:
        """Gives a pairing code; none if that ledger is damaged and there are others to serve."""
        try:
            Listener(pk=1, host=self.host, port=self.port).save()
            return codes.issue(from_first_use=True)
        except DatabaseError:
            if not Circle.objects.open().exists():
                raise
            return ""

    def say(self, *lines: str) -> None:
        with suppress(OSError):  # The terminal has gone, which need not stop the game.
            self.stdout.write("\n".join(lines))
            self.stdout.flush()

    def greet(self, code: str) -> None:
        origins = hosts.origins(self.host, self.port)
        self.say(
            f"Bitledger {__version__} is running at {origins[0]}",
            f"The ledger is in {copies.database_file() or 'PostgreSQL'}",
            "",
            terminal.invitation(code, origins, at_start=True) if code else "It cannot be opened.",
            "",
            "Enter makes a new code; T then Enter, one for tonight only. Ctrl-C stops the server.",
        )

    def open_browser(self) -> None:
        # Loopback keeps its cookie when the machine's address changes.
        host = self.host
        if ip_address(host).is_unspecified:
            host = "::1" if ":" in host else "127.0.0.1"
        # A code of its own, so that the printed one keeps its 15 minutes.
        link = terminal.link(settings.PUBLIC_URL or hosts.origin(host, self.port), codes.issue())
        Thread(target=webbrowser.open, args=[link], daemon=True).start()

    def answer_enter(self) -> None:
        if sys.platform != "win32":
            # A job in the background then fails to read the terminal, instead of being stopped.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        Thread(target=self.read_keys, daemon=True).start()

    def read_keys(self) -> None:
        # Not sys.stdin, whose lock this thread would still hold when Python exits.
        with suppress(OSError):
            while typed := os.read(0, 1024):
                if b"\n" in typed:
                    self.invite(tonight_only=typed.strip().lower() == b"t")

    def invite(self, *, tonight_only: bool) -> None:
        try:
            code = codes.issue(tonight_only=tonight_only)
        except DatabaseError as error:
            self.say(str(failures.cause_of(error)))
        else:
            origins = hosts.origins(self.host, self.port)
            self.say(terminal.invitation(code, origins, tonight_only=tonight_only))
        finally:
            connection.close()


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser over the pairing code."""
    signs = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, signs))
