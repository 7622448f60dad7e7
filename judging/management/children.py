"""What runs first in the processes that `serve` starts. None of them outlives it."""

import multiprocessing
import os
import signal
import threading
from typing import Any

import django

# Judges' pages come before paraphrasing when both want the same cores.
RUNNER_NICENESS = 10


def exit_with_parent() -> None:
    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=(parent,), daemon=True).start()


def load_site() -> Any:
    from django.core.wsgi import get_wsgi_application
    from django.urls import reverse

    exit_with_parent()
    application = get_wsgi_application()
    # Imports the views now, rather than during the first visit.
    reverse("studies")
    return application


def run_jobs() -> None:
    exit_with_parent()
    # Ctrl-C reaches the whole process group, and the parent does the stopping.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(RUNNER_NICENESS)
    django.setup()
    from judging.jobs.runner import run_forever

    run_forever()
