"""The background process: it sweeps up lost work and, without a broker, runs the jobs."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import F, Q
from django.utils import timezone

from judging.jobs.queue import fail, send
from judging.jobs.running import run_next
from judging.models import Job
from judging.services.places import release_expired

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.05
SWEEP_SECONDS = 2
MOST_INTERRUPTIONS = 3
RESENT_AT_ONCE = 50


def run_forever() -> None:
    if settings.CELERY_BROKER_URL:
        repeat(sweep, SWEEP_SECONDS)
    else:
        threading.Thread(target=repeat, args=(sweep, SWEEP_SECONDS), daemon=True).start()
        repeat(run_next, POLL_SECONDS)


def repeat(step: Callable[[], bool], rest: float) -> None:
    """`step` says whether it has more to do at once."""
    while True:
        try:
            if not step():
                time.sleep(rest)
        except Error as error:
            logger.warning("The database is away: %s", error)
            connection.close()
            time.sleep(SWEEP_SECONDS)


def sweep() -> bool:
    requeue_interrupted()
    if settings.CELERY_BROKER_URL:
        resend_lost()
    return release_expired() > 0


def requeue_interrupted() -> None:
    abandoned = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    if abandoned.exists():
        fail(
            abandoned.filter(interruptions__gte=MOST_INTERRUPTIONS - 1),
            f"The worker stopped {MOST_INTERRUPTIONS} times during this job. "
            "It may be running out of memory or disk space.",
        )
        abandoned.update(
            state=Job.State.QUEUED, interruptions=F("interruptions") + 1, done=0, sent_at=None
        )


def resend_lost() -> None:
    """A queued job may have been lost by the broker. Sending one twice does no harm."""
    stale = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    waiting = Job.objects.filter(state=Job.State.QUEUED).order_by("priority", "id")
    head = waiting.values("pk")[:RESENT_AT_ONCE]
    lost = Job.objects.filter(Q(sent_at=None) | Q(sent_at__lt=stale), pk__in=head)
    if job_ids := list(lost.order_by("priority", "id").values_list("pk", flat=True)):
        send(job_ids)
