from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from scoring.base.drafts import remove_abandoned_drafts
from scoring.core.consistent_read import consistent_read
from scoring.exchange import csv_export
from scoring.exchange.files import replacing
from scoring.exchange.sessions import exporting
from scoring.management import base


class Command(base.Command):
    help = "Write one session file for each session, or spreadsheets, into a folder."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path, help="made if it is not there")
        parser.add_argument(
            "--session",
            metavar="ID",
            help="only this session: the id in its file, or the number in its page's address",
        )
        parser.add_argument(
            "--csv",
            action="store_true",
            help="write spreadsheets (CSV) of the play and the money instead",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        folder: Path = options["folder"]
        with consistent_read():
            given = options["session"]
            session = None if given is None else exporting.find_session(given)
            folder.mkdir(parents=True, exist_ok=True)
            remove_abandoned_drafts(folder)
            if options["csv"]:
                for sheet in csv_export.EXPORTS:
                    with replacing(path := folder / f"{sheet}.csv") as file:
                        csv_export.write_csv(sheet, file, session=session, progress=self.progress)
                    self.say(f"Wrote {path}.")
                return
            sessions = [session] if session else exporting.sessions_to_export(self.progress)
            written, carried = exporting.write_folder(folder, sessions)
        self.say(f"Wrote {base.counted(written, 'session file')} to {folder}.")
        if carried:
            self.say(
                f"{base.counted(carried, 'session')} had debts carried to a running tab. "
                "Only a backup keeps carry-overs and running tabs."
            )
