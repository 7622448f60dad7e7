from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import Error as DatabaseError

from judging.management.base import EvalsiteCommand
from judging.models import Rating, Study
from judging.services.backups.restoring import restore
from judging.tables.errors import counted


class Command(EvalsiteCommand):
    help = "Make this site the one in a backup, whichever database either uses."
    refusals = (DatabaseError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file written by `evalsite backup`")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace this site's studies and accounts"
        )

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        restore(path=file, overwrite=overwrite, progress=self.stderr.write)
        studies = Study.objects.count()
        self.stdout.write(
            f"Restored {studies:,} {'study' if studies == 1 else 'studies'} and "
            f"{counted(Rating.objects.count(), 'rating')}."
        )
        self.stderr.write("Researchers sign in with the passwords that they had at the backup.")
