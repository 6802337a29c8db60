from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from bitledger.access import codes, hosts, terminal
from scoring.base.names import harmless, name_key
from scoring.models import Player


class Command(BaseCommand):
    help = "Print a new link and code that make a device a scorekeeper, or a player's phone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        kinds = parser.add_mutually_exclusive_group()
        kinds.add_argument("--player", metavar="NAME", help="for that player's own phone")
        kinds.add_argument(
            "--tonight",
            action="store_true",
            help="for a borrowed phone: it stays paired for 12 hours, and cannot pair others",
        )

    def handle(self, *, tonight: bool, player: str | None, **options: Any) -> None:
        whose = None
        if player is not None:
            whose = Player.current().filter(key=name_key(harmless(player))).first()
            if whose is None:
                raise CommandError(f"There is no player called “{harmless(player)}”.")
        origins = hosts.last_origins()
        code = codes.issue(tonight_only=tonight, player=whose)
        self.stdout.write(terminal.invitation(code, origins, tonight_only=tonight, player=whose))
