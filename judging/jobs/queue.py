"""Putting jobs on the queue, and taking them off it unrun."""

import logging
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from judging.models import Job

logger = logging.getLogger(__name__)

TASK_NAME = "evalsite.run_job"
STOPPED = (Job.State.FAILED, Job.State.CANCELLED)


def enqueue(jobs: Sequence[Job]) -> list[Job]:
    created = Job.objects.bulk_create(jobs)
    send_on_commit([job.pk for job in created])
    return created


def enqueue_once(*, key: str, kind: str, **fields: Any) -> Job:
    """The job with this key, in whatever state it is, or a new one."""
    job, created = Job.objects.get_or_create(key=key, defaults={"kind": kind, **fields})
    if created:
        send_on_commit([job.pk])
    return job


@transaction.atomic
def retry(jobs: QuerySet[Job]) -> None:
    stopped = jobs.filter(state__in=STOPPED)
    send_on_commit(list(stopped.values_list("pk", flat=True)))
    stopped.update(state=Job.State.QUEUED, error="", interruptions=0, done=0, sent_at=None)


def cancel(jobs: QuerySet[Job]) -> None:
    """A running job stops at its next report of progress, and stores nothing."""
    jobs.filter(state__in=Job.OUTSTANDING).update(
        state=Job.State.CANCELLED, done=0, note="", error="", finished_at=timezone.now()
    )


def fail(jobs: QuerySet[Job], cause: str) -> None:
    jobs.update(state=Job.State.FAILED, error=cause, done=0, note="", finished_at=timezone.now())


def send_on_commit(job_ids: Sequence[int]) -> None:
    # Without a broker the runner finds the rows by itself.
    if settings.CELERY_BROKER_URL:
        transaction.on_commit(lambda: send(job_ids), robust=True)


def send(job_ids: Sequence[int]) -> None:
    """Tell the broker. If it is down the rows stay unsent, and the sweeper tries again."""
    from celery import Celery
    from kombu.exceptions import OperationalError

    try:
        with Celery(broker=settings.CELERY_BROKER_URL, set_as_current=False) as app:
            for job_id in job_ids:
                app.send_task(TASK_NAME, [job_id], retry=False, ignore_result=True)
    except OperationalError as error:
        logger.warning("The broker is away, so jobs wait in the database: %s", error)
    else:
        Job.objects.filter(pk__in=job_ids).update(sent_at=timezone.now())
