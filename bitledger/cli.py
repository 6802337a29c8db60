"""The `bitledger` command: chooses the surroundings of a management command, and runs it."""

import os
import signal
import sqlite3
import sys
import tempfile
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import TextIOWrapper

import django
from django.conf import settings
from django.core import management
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseError
from django.db import connections

from . import __version__, environment, open_files
from .database import upgrades

COMMANDS = {
    "serve": "serve the app to this computer and its network (the default)",
    "pair": "print a new link and code that make a device a scorekeeper",
    "circles": "add, list and remove the other groups that this server keeps",
    "demo": "serve a made-up ledger to try things on; nothing is kept",
    "score": "score a session file",
    "import": "add session files or spreadsheets to the ledger",
    "export": "write the ledger as session files or spreadsheets",
    "backup": "write the whole ledger to one file",
    "restore": "bring a backup into an empty ledger",
    "verify": "replay the ledger, and check its stored totals",
}
HELP = """\
usage: bitledger [COMMAND] [OPTIONS]

Bitledger keeps the score and the money of a make-ten rummy played with real cards.

commands:
{commands}

options:
  -h, --help  show this help; after a command, show that command's
  --version   show the version
"""
INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    _make_output_safe()
    name, rest = _split(sys.argv[1:] if arguments is None else arguments)
    try:
        _dispatch(name, rest)
        sys.stdout.flush()
    except CommandError as error:
        print(error, file=sys.stderr)
        return error.returncode
    except ImproperlyConfigured as error:
        print(error, file=sys.stderr)
        return 1
    except (DatabaseError, sqlite3.Error) as error:
        print(upgrades.explain(error), file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _split(arguments: list[str]) -> tuple[str, list[str]]:
    match arguments:
        case ["help", name, *_]:
            return name, ["--help"]
        case ["help" | "-h" | "--help", *_]:
            return "help", []
        case ["version" | "--version", *_]:
            return "version", []
        case [name, *rest] if not name.startswith("-"):
            return name, rest
    return "serve", arguments


def _dispatch(name: str, arguments: list[str]) -> None:
    if name == "help":
        lines = (f"  {command:<10}  {purpose}" for command, purpose in COMMANDS.items())
        print(HELP.format(commands="\n".join(lines)), end="")
    elif name == "version":
        print(f"Bitledger {__version__}")
    elif name in COMMANDS:
        _run_own(name, arguments)
    else:
        _run_djangos(name, arguments)


def _run_own(name: str, arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "bitledger.settings"
    _stop_cleanly_on_signals()
    open_files.raise_limit()
    if name == "score" or {"-h", "--help"} & set(arguments):
        _leave_the_ledger_alone()
        _execute(name, arguments, uses_ledger=False)
    elif name == "demo":
        with _throwaway_ledger():
            _execute(name, arguments, uses_ledger=True)
    else:
        _execute(name, arguments, uses_ledger=True)


def _execute(name: str, arguments: list[str], *, uses_ledger: bool) -> None:
    django.setup()
    command = management.load_command_class(management.get_commands()[name], name)
    from .management import circle_option  # It needs the models, which are loaded only now.

    parser = _parser(command, name)
    circle_option.add_to(parser, name)
    options = vars(parser.parse_args(arguments))
    if uses_ledger:
        _make_home()
    slug = options.pop("circle", None)
    with circle_option.prepared(name, slug) if uses_ledger else nullcontext():
        command.execute(*options.pop("args", ()), **{**options, "skip_checks": True})


def _parser(command: BaseCommand, name: str) -> ArgumentParser:
    """The command's parser, with the options that Django adds to every command out of sight."""
    command.get_version = lambda: f"Bitledger {__version__}"  # type: ignore[method-assign]
    parser = command.create_parser("bitledger", name, allow_abbrev=False)
    parser.called_from_command_line = True
    djangos = {action.dest for action in BaseCommand().create_parser("", "")._actions} - {"help"}
    for action in parser._actions:
        if action.dest in djangos:
            action.help = SUPPRESS
    return parser


def _run_djangos(name: str, arguments: list[str]) -> None:
    if name not in {*management.find_commands(management.__path__[0]), "findstatic"}:
        raise CommandError(f"There is no command {name!r}. See: bitledger --help", returncode=2)
    module = "bitledger.development" if name == "runserver" else "bitledger.settings"
    os.environ["DJANGO_SETTINGS_MODULE"] = module
    _make_home()
    management.execute_from_command_line([sys.argv[0], name, *arguments])


def _make_home() -> None:
    if "sqlite" in settings.DATABASES["default"]["ENGINE"]:
        environment.make_home(settings.DATA_FOLDER)


def _leave_the_ledger_alone() -> None:
    """Given a key, the settings write nothing. A mistake in the others cannot get in the way."""
    for name in list(os.environ):
        if name.startswith("BITLEDGER_") and name != "BITLEDGER_HOME":
            del os.environ[name]
    os.environ["BITLEDGER_SECRET_KEY"] = environment.new_key()


@contextmanager
def _throwaway_ledger() -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="bitledger-demo-", ignore_cleanup_errors=True) as home:
        _leave_the_ledger_alone()
        os.environ["BITLEDGER_HOME"] = home
        try:
            yield
        finally:
            connections.close_all()  # Windows does not delete an open file.


def _stop_cleanly_on_signals() -> None:
    """A service manager's stop is treated like Ctrl-C, and so is a closed terminal."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Not nohup.
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _make_output_safe() -> None:
    """Files and pipes get UTF-8. A terminal gets escapes for the letters that it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            keep = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keep else "utf-8", errors="backslashreplace")
