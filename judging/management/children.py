"""The processes that `serve` and `worker` start. None of them outlives its parent."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from typing import Any

import django

logger = logging.getLogger(__name__)

# Judges' pages come before paraphrasing when both want the same cores.
RUNNER_NICENESS = 10
RESTART_SECONDS = 1
GRACE_SECONDS = 8


@contextmanager
def kept_alive(target: Callable[[], None], count: int = 1) -> Iterator[None]:
    """Run `target` in processes that are replaced when they die, until the block ends."""
    leaving = threading.Event()

    def start() -> BaseProcess:
        process = multiprocessing.get_context("spawn").Process(target=target, daemon=True)
        process.start()
        return process

    def replace_the_dead() -> None:
        while not leaving.wait(RESTART_SECONDS):
            for number, process in enumerate(processes):
                if not process.is_alive():
                    logger.warning("A job process ended with code %s: restarting", process.exitcode)
                    processes[number] = start()

    processes = [start() for _ in range(count)]
    watcher = threading.Thread(target=replace_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(GRACE_SECONDS)
            process.kill()


def exit_with_parent() -> None:
    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=(parent,), daemon=True).start()


def load_site() -> Any:
    from django.core.servers.basehttp import get_internal_wsgi_application
    from django.urls import reverse

    exit_with_parent()
    application = get_internal_wsgi_application()
    # Imports the views now, rather than during the first visit.
    reverse("studies")
    return application


def become_background_process() -> None:
    exit_with_parent()
    # Ctrl-C reaches the whole process group, and the parent does the stopping.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Unwinding lets a running job go back on the queue at once.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    django.setup()


def work() -> None:
    if hasattr(os, "nice"):
        os.nice(RUNNER_NICENESS)
    become_background_process()
    from judging.jobs.runner import work_forever

    work_forever()


def sweep() -> None:
    become_background_process()
    from judging.jobs.runner import sweep_forever

    sweep_forever()
