import os
import signal
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from judging.models import Rating
from tests.faults.crowd import Crowd, study_for_a_crowd
from tests.faults.loading import runner_of
from tests.site import HttpJudge, until
from tests.studies import link_of

pytestmark = pytest.mark.faults


def assert_nothing_left(server, site):
    until(lambda: not server.family(), "the server's children to end")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", site.port))


def test_killing_the_server_under_twenty_judges_loses_and_doubles_nothing(either_site):
    server = either_site.serve()
    with Crowd(either_site, study_for_a_crowd()) as crowd:
        server.stop(signal.SIGKILL)
        assert_nothing_left(server, either_site)
        crowd.meet_errors()
        assert set(crowd.acknowledged) <= {(name, text) for name, text, _ in crowd.stored()}
        server = either_site.serve()
        crowd.carry_on()
        server.kill_family()
        crowd.meet_errors()
        either_site.serve()
        crowd.carry_on()
    crowd.assert_stored_once()


@pytest.mark.parametrize("how", ["terminate", "ctrl-c"])
def test_stopping_the_server_leaves_nothing_running(site, how):
    server = site.serve()
    runner_of(server)
    if how == "ctrl-c":
        os.killpg(server.pid, signal.SIGINT)
    else:
        server.popen.terminate()
    assert server.popen.wait() == 0
    assert_nothing_left(server, site)
    assert "Traceback" not in server.output and "restarting" not in server.output


def test_connections_that_drop_in_mid_page_hold_up_nobody_and_store_nothing(site):
    site.serve()
    study = study_for_a_crowd(prompts=100)
    judge = HttpJudge(site.url + link_of(study)).join()
    cookies = {cookie.name: cookie.value for cookie in judge.cookies}
    headers = {
        "Cookie": "; ".join(map("=".join, cookies.items())),
        "X-CSRFToken": cookies["csrftoken"],
        "Content-Type": "application/x-www-form-urlencoded",
    }
    page = b"answer-0-0=1&answer-1-0=2&answer-2-0=3&comment=Not at all good"

    def send(part):
        connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", site.port)))
        connection.request("POST", judge.address, part, headers | {"Content-Length": len(page)})
        return connection

    with ExitStack() as stack:
        stalled = [send(page[:-9]) for _ in range(30)]
        with Crowd(site, study, size=3) as crowd:
            for connection in stalled:
                connection.close()
            crowd.carry_on()
        assert sorted(row[:2] for row in crowd.stored()) == sorted(crowd.acknowledged)
        assert send(page).getresponse().status == 302
    assert Rating.objects.filter(assignment__comment="Not at all good").count() == 3
