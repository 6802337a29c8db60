import secrets
from argparse import ArgumentParser
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from bitledger.demo.ledger import fill
from scoring.models import Player

from . import serve


class Command(BaseCommand):
    """`bitledger.cli` runs this on a throwaway ledger."""

    help = "Serve a made-up ledger to try things on. Nothing is kept, and yours is not touched."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--seed", type=int, metavar="N", help="play the same nights again (default: new ones)"
        )
        parser.add_argument(
            "--to",
            type=Path,
            metavar="DIR",
            help="write the nights to this folder as session files, instead of serving",
        )
        serve.Command().add_arguments(parser)

    def handle(self, *, seed: int | None, to: Path | None, **options: Any) -> None:
        if Player.objects.exists():
            raise CommandError("The demo would be mixed with a real ledger. Run: bitledger demo")
        if seed is None:
            seed = secrets.randbelow(1_000_000)
        self.stdout.write(f"Playing a few months of nights. To repeat them: --seed {seed}")
        fill(seed=seed, now=datetime.now().astimezone())
        if to is None:
            serving = {name: options[name] for name in ("host", "port", "no_browser")}
            call_command("serve", stdout=self.stdout, **serving)
        else:
            call_command("export", str(to.absolute()), stdout=self.stdout)
