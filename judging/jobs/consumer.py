"""A Celery worker's side of the broker."""

import warnings

from celery import Celery, signals
from celery.exceptions import CPendingDeprecationWarning
from django.db import close_old_connections, connection

from judging.jobs.broker import TASK, celery_app
from judging.jobs.runner import surviving_outages
from judging.jobs.running import run, run_next
from judging.models import Job


def run_job(job_id: int) -> None:
    """The broker is first in, first out, so more urgent jobs are let ahead here."""
    close_old_connections()
    with surviving_outages():
        queued = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
        if (priority := queued.values_list("priority", flat=True).first()) is not None:
            while run_next(priority__lt=priority):
                pass
            run(job_id)


def worker_app() -> Celery:
    app = celery_app()
    app.task(name=TASK)(run_job)
    # Any receiver at all makes Celery leave the site's logging as it is.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # Celery's default pool forks, and a connection must not be shared with the children.
    connection.close()
    return app


def consume() -> None:
    """One job at a time in this very process, which so keeps the model from job to job."""
    # At each lost connection Celery recommends a setting that has no effect on this pool.
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    worker_app().Worker(
        pool="solo",
        concurrency=1,
        # No limit, since this pool fetches nothing while it works. Under a limit, an
        # acknowledgement that failed would keep its place, and the worker would take no more.
        prefetch_multiplier=0,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
