import os
import signal

import pytest

from judging.jobs import queue
from judging.models import Job, Output
from tests.faults.loading import (
    assert_loaded_once,
    freeze_before_it_writes,
    freeze_in_mid_job,
    queue_batch,
    runner_of,
)
from tests.site import until

pytestmark = pytest.mark.faults


def test_a_killed_embedded_runner_is_replaced_and_its_job_finishes_once(site):
    runner = runner_of(site.serve())
    batch = queue_batch()
    job = freeze_in_mid_job(runner, batch)
    os.kill(runner, signal.SIGKILL)
    assert_loaded_once(batch)
    job.refresh_from_db()
    assert job.attempts > 1 and job.interruptions > 0


def test_a_killed_celery_workers_job_goes_to_a_worker_on_another_host(new_site, cluster):
    first = new_site("first", **cluster).start("worker")
    runner = runner_of(first)
    batch = queue_batch()
    job = freeze_in_mid_job(runner, batch)
    first.kill_family()
    new_site("second", **cluster).start("worker", "--concurrency", 2)
    assert_loaded_once(batch)
    job.refresh_from_db()
    assert job.attempts > 1


def test_a_worker_that_wakes_after_its_lease_stores_nothing_twice(new_site, cluster):
    site = new_site(**cluster)
    first = site.start("worker")
    runner = runner_of(first)
    batch, job = freeze_before_it_writes(runner)
    site.start("worker")
    assert_loaded_once(batch)
    os.kill(runner, signal.SIGCONT)
    first.wait_for(f"{job} was cancelled or taken over")
    assert_loaded_once(batch)
    job.refresh_from_db()
    assert job.attempts > 1


@pytest.mark.parametrize("broker", [False, True])
def test_stopping_a_worker_leaves_no_job_waiting_for_its_lease(request, new_site, broker):
    site = new_site(**(request.getfixturevalue("cluster") if broker else {}))
    worker = site.start("worker")
    runner = runner_of(worker)
    batch = queue_batch()
    freeze_in_mid_job(runner, batch)
    worker.popen.terminate()
    os.kill(runner, signal.SIGCONT)
    assert worker.popen.wait() == 0
    until(lambda: not worker.family(), "the worker's children to end")
    assert set(batch.jobs.values_list("state", flat=True)) <= {"done", "queued"}
    assert "Traceback" not in worker.output


def test_a_batch_cancelled_on_a_celery_worker_stops_and_can_be_retried(new_site, cluster):
    site = new_site(**cluster)
    runner = runner_of(site.start("worker"))
    batch = queue_batch()
    freeze_in_mid_job(runner, batch)
    os.kill(runner, signal.SIGCONT)
    queue.cancel(batch.jobs.all())
    assert_loaded_once(queue_batch(prompts=1), prompts=1)
    done = batch.jobs.filter(state=Job.State.DONE).values_list("total", flat=True)
    assert batch.jobs.filter(state=Job.State.CANCELLED).exists()
    assert Output.objects.filter(prompt__study=batch.study).count() == sum(done)
    queue.retry(batch.jobs.all())
    assert_loaded_once(batch)
