"""The time, memory and queries of one piece of work."""

import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from django.db import connection

from benchmarks.servers import EVALSITE

Cost = tuple[float, float, int | None]


@contextmanager
def peak_memory(process: psutil.Process) -> Iterator[list[int]]:
    """Samples of the process's resident bytes, its children's included."""
    samples, stop = [process.memory_info().rss], threading.Event()

    def sample() -> None:
        while not stop.wait(0.02):
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                samples.append(sum(member.memory_info().rss for member in family))

    watcher = threading.Thread(target=sample)
    watcher.start()
    try:
        yield samples
    finally:
        stop.set()
        watcher.join()


def in_process(work: Callable[[], Any]) -> Cost:
    """The second of two runs, as in a server that is up. Memory is the rise during the first."""
    queries = 0

    def count(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    with peak_memory(psutil.Process()) as samples:
        work()
    with connection.execute_wrapper(count):
        began = time.perf_counter()
        work()
        return time.perf_counter() - began, (max(samples) - samples[0]) / 1e6, queries


def command(arguments: list[Any]) -> Cost:
    """From a cold start."""
    began = time.perf_counter()
    process = psutil.Popen(
        [*EVALSITE, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    with peak_memory(psutil.Process(process.pid)) as samples:
        _, said = process.communicate()
    if process.returncode:
        raise SystemExit(f"{arguments} failed: {said.decode()[-2000:]}")
    return time.perf_counter() - began, max(samples) / 1e6, None
