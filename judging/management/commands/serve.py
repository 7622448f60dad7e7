import logging
import multiprocessing
import socket
import threading
import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from judging.management import children
from judging.management.base import EvalsiteCommand
from judging.services import accounts

logger = logging.getLogger(__name__)

LOOPBACK = ("127.0.0.1", "localhost", "::1")
THREADS = 4


class Command(EvalsiteCommand):
    help = "Bring the database up to date, then run the site and its background jobs."
    refusals = (DatabaseError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: loopback only")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument("--workers", type=int, default=1, help="web processes")
        parser.add_argument(
            "--allow-http",
            action="store_true",
            help="serve beyond loopback without TLS, on a network that you trust",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        check_exposure(options["host"], allow_http=options["allow_http"])
        host, port = free_address(options["host"], options["port"])
        call_command("migrate", verbosity=0)
        admin = accounts.first_account()
        address = settings.SITE_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
        links = {name: address + path for name, path in self.prepare(admin).items()}
        connections.close_all()

        def announce() -> None:
            wait_for(host, port)
            self.stderr.write(f"Serving {address} from {settings.DATA_FOLDER}. Ctrl-C stops it.")
            if accounts.first_account_file().exists():
                self.stderr.write(f"The first password is in {accounts.first_account_file()}.")
            self.ready(links, options)

        for task in (announce, keep_runner_alive):
            threading.Thread(target=task, daemon=True).start()
        Granian(
            "evalsite",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            workers=options["workers"],
            blocking_threads=THREADS,
            # A crowd should wait its turn, not be turned away.
            backlog=4096,
            backpressure=4096,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            log_level=LogLevels.error,
        ).serve(target_loader=children.load_site, wrap_loader=False)

    def prepare(self, admin: User) -> dict[str, str]:
        """The paths to print once the site answers. None here, since they would land in a log."""
        return {}

    def ready(self, links: dict[str, str], options: dict[str, Any]) -> None:
        for name, link in links.items():
            self.stdout.write(f"{name}: {link}")
        self.stdout.flush()


def check_exposure(host: str, *, allow_http: bool) -> None:
    if host in LOOPBACK or settings.BEHIND_TLS or (allow_http and settings.SITE_URL):
        return
    raise CommandError(
        f"Serving on {host} would send passwords and judge links over the network unencrypted. "
        "Put a TLS proxy in front and set EVALSITE_URL=https://YOUR-HOST. On a network that you "
        "trust, set EVALSITE_URL=http://YOUR-HOST:PORT and add --allow-http."
    )


def free_address(host: str, port: int) -> tuple[str, int]:
    """Granian would quietly share a port with another Granian, so try it first."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[:2]
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on port {port}: {error}. Try another --port.") from error


def wait_for(host: str, port: int) -> None:
    own = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while True:
        try:
            socket.create_connection((own, port)).close()
        except OSError:
            time.sleep(0.05)
        else:
            return


def keep_runner_alive() -> None:
    """Jobs get a process of their own, since a busy thread would slow every page."""
    while threading.main_thread().is_alive():
        runner = multiprocessing.get_context("spawn").Process(target=children.run_jobs, daemon=True)
        runner.start()
        runner.join()
        time.sleep(1)
        logger.warning("The job runner stopped with code %s, and is restarting", runner.exitcode)
