"""Counting a corpus on the site's workers. Shards and counts travel through the database."""

import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from django.db import connection

from judging.jobs.kinds import Outcome, Progress
from judging.jobs.queue import enqueue
from judging.jobs.sweeper import stalled
from judging.models import Job
from judging.services.database import OUTAGES
from paraphraser.corpus.counting import count_shard
from paraphraser.corpus.errors import CorpusError
from paraphraser.corpus.parallel import ParallelMap, in_order

# Judges may be waiting for a batch, but nobody is waiting for a corpus.
BEHIND_BATCHES = 20
POLL_SECONDS = 0.1
# A worker runs only the functions named in HANDLERS, never one that a row names.
KINDS: dict[Callable[[bytes], bytes], str] = {count_shard: "shard"}
RESUME = "Run the same command to resume."


def count(job: Job, progress: Progress) -> Outcome:
    return count_shard(zlib.decompress(job.data or b""))


def job_map(workers: int) -> ParallelMap:
    def apply(function: Callable[[bytes], bytes], shards: Iterable[bytes]) -> Iterator[bytes]:
        under_way: set[int] = set()

        def submit(shard: bytes) -> Callable[[], bytes]:
            data = zlib.compress(shard, 1)
            [job] = enqueue([Job(kind=KINDS[function], data=data, priority=BEHIND_BATCHES)])
            under_way.add(job.pk)
            return partial(collect, job.pk, under_way)

        try:
            try:
                yield from in_order(submit, shards, 2 * workers)
            finally:
                Job.objects.filter(pk__in=under_way).delete()
        except OUTAGES as error:
            connection.close()
            raise CorpusError(f"The site's database is unavailable: {error}. {RESUME}") from error

    return apply


def collect(job_id: int, under_way: set[int]) -> bytes:
    row = Job.objects.filter(pk=job_id)
    while row.filter(state__in=Job.UNFINISHED).exists():
        if stalled():
            raise CorpusError(f"No worker is taking jobs: start `evalsite worker`. {RESUME}")
        time.sleep(POLL_SECONDS)
    job = row.defer("data").first()
    if job is None or job.result is None:
        cause = job.error if job and job.error else "It was cancelled."
        raise CorpusError(f"A worker could not count a shard. {cause} {RESUME}")
    row.delete()
    under_way.remove(job_id)
    return bytes(job.result)
