import os
import signal
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connections

from judging.management import children
from judging.management.base import EvalsiteCommand
from judging.management.numbers import positive
from judging.services.backups.upgrading import up_to_date


class Command(EvalsiteCommand):
    help = "Run background jobs: through Celery if CELERY_BROKER_URL is set, else by polling."
    refusals = (DatabaseError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--concurrency",
            type=positive,
            default=1,
            help="jobs at a time, each in a process with its own copy of the model (default: 1)",
        )
        parser.add_argument(
            "--threads",
            type=positive,
            help="the model's threads in each process (default: the cores, shared out)",
        )

    def handle(self, *args: Any, concurrency: int, threads: int | None, **options: Any) -> None:
        share = max(1, (os.cpu_count() or 1) // concurrency)
        os.environ["EVALSITE_THREADS"] = str(threads or os.environ.get("EVALSITE_THREADS") or share)
        with up_to_date():
            source = "the broker" if settings.CELERY_BROKER_URL else "the database"
        connections.close_all()
        self.stderr.write(f"Taking jobs from {source}, {concurrency} at a time. Ctrl-C stops it.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), children.kept_alive(children.work, concurrency):
            while True:
                time.sleep(3600)
