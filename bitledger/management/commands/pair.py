from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from bitledger.access import codes, hosts, terminal


class Command(BaseCommand):
    help = "Print a new link and code that make a device a scorekeeper."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--tonight",
            action="store_true",
            help="for a borrowed phone: it stays paired for 12 hours, and cannot pair others",
        )

    def handle(self, *, tonight: bool, **options: Any) -> None:
        origins = hosts.last_origins()
        code = codes.issue(tonight_only=tonight)
        self.stdout.write(terminal.invitation(code, origins, tonight_only=tonight))
