import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from judging.models import Job
from tests.faults.crowd import Crowd, study_for_a_crowd
from tests.faults.loading import assert_loaded_once, queue_batch, wait_for_jobs
from tests.site import until

pytestmark = pytest.mark.faults


def test_judges_keep_rating_on_sqlite_while_100_000_items_are_imported(site):
    site.serve()
    with Crowd(site, study_for_a_crowd()) as crowd:
        batch = queue_batch(prompts=33_334)
        until(batch.jobs.filter(state=Job.State.DONE).exists, "the import to begin")
        crowd.carry_on()
        assert batch.jobs.filter(state=Job.State.QUEUED).exists(), "judges waited for the import"
        assert_loaded_once(batch, prompts=33_334)
        crowd.carry_on()
    assert crowd.errors == []
    crowd.assert_stored_once()


class GrudgingCounts(BaseHTTPRequestHandler):
    """Stands in for infini-gram: "too many requests", then silence, and then a refusal."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests += 1
        if self.server.requests > 1:
            self.server.released.wait()
        self.send_error(429 if self.server.requests == 1 else 400)


@pytest.fixture
def counts():
    with ThreadingHTTPServer(("127.0.0.1", 0), GrudgingCounts) as server:
        server.requests, server.released = 0, threading.Event()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.released.set()
        server.shutdown()


def test_a_rate_limited_and_then_silent_count_service_holds_up_no_judge(new_site, counts, tmp_path):
    site = new_site(
        EVALSITE_INFINI_GRAM_URL=f"http://127.0.0.1:{counts.server_port}/",
        XDG_CACHE_HOME=str(tmp_path / "cache"),
        no_proxy="127.0.0.1",
    )
    site.serve()
    study = study_for_a_crowd()
    methods = {"darbinyan": {"hits": "infini-gram"}}
    batch = queue_batch(kind="compounds", content=b"steel frame", methods=methods)
    until(lambda: counts.requests > 1, "the job to try again")
    with Crowd(site, study) as crowd:
        assert batch.jobs.get().state == Job.State.RUNNING
    assert crowd.errors == []
    crowd.assert_stored_once()
    counts.released.set()
    wait_for_jobs()
    assert "infini-gram gave no count" in batch.jobs.get(state=Job.State.FAILED).error
