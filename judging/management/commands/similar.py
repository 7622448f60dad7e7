import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from judging.management.base import EvalsiteCommand
from paraphraser import ParaphraserError
from paraphraser.corpus.index import open_index
from paraphraser.corpus.similar import MEASURES, WEIGHTS, similar_nouns


class Command(EvalsiteCommand):
    help = "List the nouns that a corpus uses most like a noun (Dobó 2010, chapter 5)."
    refusals = (ParaphraserError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("noun")
        parser.add_argument("--measure", choices=MEASURES, default="lin", help="default: lin")
        parser.add_argument(
            "--weights", choices=WEIGHTS, help="for the measures other than lin (default: mi)"
        )
        parser.add_argument("--top", type=int, default=10, help="how many (default: 10)")
        parser.add_argument("--index", help="a corpus index (default: the starter index)")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, noun: str, measure: str, top: int, **options: Any) -> None:
        if top < 1:
            raise CommandError("--top must be 1 or more.")
        if measure == "lin" and options["weights"]:
            raise CommandError("Lin's measure takes no --weights. Choose another --measure.")
        index, weights = open_index(options["index"]), options["weights"] or "mi"
        nouns = similar_nouns(index, noun.strip(), measure=measure, weights=weights, top=top)
        if not nouns:
            raise CommandError(f"The index has too little about the noun {noun!r} to compare it.")
        if options["json"]:
            self.stdout.write(json.dumps([{"noun": n, "similarity": s} for n, s in nouns]))
        else:
            self.stdout.write("\n".join(f"{score:.4f}  {other}" for other, score in nouns))
