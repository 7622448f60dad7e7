from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import Error as DatabaseError

from judging.management.base import EvalsiteCommand
from judging.services.backups.saving import back_up


class Command(EvalsiteCommand):
    help = "Write the whole site, as it is at one moment, to one file. The site can keep running."
    refusals = (DatabaseError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to write")
        parser.add_argument("--overwrite", action="store_true", help="replace an earlier backup")

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        back_up(path=file, overwrite=overwrite, progress=self.stderr.write)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 10**6:,.2f} MB).")
