from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from judging.management.base import EvalsiteCommand
from paraphraser.errors import ParaphraserError
from paraphraser.language.wordnet.tables import FOLDER


class Command(EvalsiteCommand):
    help = "Rebuild the compact WordNet tables from nltk's wordnet and wordnet_ic data."
    refusals = (ParaphraserError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--output",
            type=Path,
            default=FOLDER,
            metavar="FOLDER",
            help="where to write them (default: over the shipped tables)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from paraphraser.language.wordnet.building import build_tables

        for path in build_tables(options["output"]):
            self.stdout.write(f"{path}\t{path.stat().st_size:,} bytes")
