import json
import os
import signal
from urllib.error import HTTPError

import pytest
from django.db import connection

from judging.models import Job
from tests.faults.crowd import Crowd, study_for_a_crowd
from tests.faults.loading import assert_loaded_once, freeze_in_mid_job, queue_batch, runner_of
from tests.site import HttpJudge, until

pytestmark = pytest.mark.faults


def health_of(site):
    try:
        return 200, json.loads(HttpJudge(site.url).visit("/health").html)
    except HTTPError as error:
        return error.code, json.load(error)


def test_jobs_that_redis_lost_are_sent_again(new_site, cluster, redis):
    site = new_site(**cluster)
    site.serve()
    batch = queue_batch()
    until(lambda: health_of(site) == (200, {"database": "ok", "jobs": "stalled"}), "the alarm")
    assert redis.messages() == batch.jobs.count()
    redis.crash()
    redis.start()
    site.start("worker")
    assert_loaded_once(batch)
    assert health_of(site) == (200, {"database": "ok", "jobs": "ok"})


def test_a_worker_that_loses_redis_in_mid_job_goes_on_when_it_returns(new_site, cluster, redis):
    site = new_site(**cluster)
    worker = site.start("worker")
    runner = runner_of(worker)
    earlier = queue_batch()
    freeze_in_mid_job(runner, earlier)
    redis.crash()
    os.kill(runner, signal.SIGCONT)
    worker.wait_for("Couldn't ack|Connection to broker lost")
    batch = queue_batch()
    assert set(batch.jobs.values_list("state", "sent_at")) == {("queued", None)}
    redis.start()
    assert_loaded_once(batch)
    assert_loaded_once(earlier)


def test_postgresql_crashing_under_judges_and_a_batch_loses_nothing(new_site, cluster, postgres):
    site = new_site(**cluster)
    server = site.serve()
    study = study_for_a_crowd()
    site.start("worker")
    with Crowd(site, study) as crowd:
        batch = queue_batch()
        until(batch.jobs.filter(state=Job.State.RUNNING).exists, "a job to be running")
        postgres.crash()
        try:
            crowd.meet_errors()
            assert health_of(site) == (503, {"database": "away", "jobs": "unknown"})
        finally:
            postgres.start()
        connection.close()
        crowd.carry_on()
    assert set(crowd.errors) == {503}
    crowd.assert_stored_once()
    assert_loaded_once(batch)
    assert "unchecked" not in server.output
