"""Ways to apply a function to many shards."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from paraphraser.corpus.errors import CorpusError

ParallelMap = Callable[[Callable[[bytes], bytes], Iterable[bytes]], Iterable[bytes]]
"""Like `map`: it reads its input as it goes, and gives the results in order."""


def in_order(
    submit: Callable[[bytes], Callable[[], bytes]], shards: Iterable[bytes], window: int
) -> Iterator[bytes]:
    """Keep `window` shards under way. `submit` starts one, and returns a way to await it."""
    waiting: deque[Callable[[], bytes]] = deque()
    for shard in shards:
        waiting.append(submit(shard))
        if len(waiting) >= window:
            yield waiting.popleft()()
    while waiting:
        yield waiting.popleft()()


def process_map(workers: int) -> ParallelMap:
    def apply(function: Callable[[bytes], bytes], shards: Iterable[bytes]) -> Iterator[bytes]:
        # Forking is unsafe once a progress bar or a database has started threads.
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(workers, context, initializer=_follow_parent)
        try:
            yield from in_order(lambda s: pool.submit(function, s).result, shards, 2 * workers)
        except BrokenProcessPool as error:
            raise CorpusError("A worker was killed. Run the same command to resume.") from error
        finally:
            pool.shutdown(cancel_futures=True)

    return map if workers == 1 else apply


def _follow_parent() -> None:
    """A pool's workers would otherwise wait for ever if the build is killed."""
    # Ctrl-C reaches every process, and only the parent should have something to say about it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
