"""Celery, which tells workers on any host of queued jobs. A message is only a job's id."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from celery import Celery
from django.conf import settings
from django.utils import timezone
from kombu import Connection
from kombu.exceptions import OperationalError

from judging.models import Job

logger = logging.getLogger(__name__)

QUEUE = "evalsite"
TASK = "evalsite.run_job"
# A researcher's request waits this long at most for a broker that does not answer.
PATIENCE_SECONDS = 2


@cache
def celery_app() -> Celery:
    # Celery's own Django support would import every page into each worker.
    app = Celery("evalsite", fixups=[])
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        # Together these keep a busy worker from holding a job that an idle one could take.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        broker_url=settings.CELERY_BROKER_URL,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # Its subscription is how a worker with no room for a message notices a lost broker.
        worker_enable_remote_control=True,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app


@contextmanager
def connected() -> Iterator[Connection]:
    """A broker that is away ends the block early, and the sweeper makes up for it later."""
    limits = {"socket_timeout": PATIENCE_SECONDS, "socket_connect_timeout": PATIENCE_SECONDS}
    connection = celery_app().connection_for_write(
        settings.CELERY_BROKER_URL, transport_options=limits | {"max_retries": 0}
    )
    try:
        with connection:
            yield connection
    except (OperationalError, *connection.connection_errors, *connection.channel_errors) as error:
        logger.warning("The broker is away, so jobs wait in the database: %s", error)


def send(job_ids: Sequence[int]) -> None:
    with connected() as connection:
        producer = connection.Producer()
        for job_id in job_ids:
            celery_app().send_task(TASK, [job_id], producer=producer, retry=False)
        Job.objects.filter(pk__in=job_ids, state=Job.State.QUEUED).update(sent_at=timezone.now())


def is_empty() -> bool:
    with connected() as connection:
        queue = celery_app().amqp.queues[QUEUE](connection.default_channel)
        return queue.queue_declare().message_count == 0
    return False
