"""Real Evalsite processes on loopback, and a simulated judge who speaks plain HTTP to them.

with Site(tmp_path) as site:
    server = site.serve("demo", "--no-browser")
    judge = HttpJudge(server.wait_for(r"Judge link: (.+)")[1]).join()
"""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from html import unescape
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

EVALSITE = (sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py"))
# The developer's own site must never be the one under test.
NOT_INHERITED = ("DATABASE_URL", "CELERY_BROKER_URL", "EVALSITE_URL", "SECRET_KEY")
PATIENCE_SECONDS = 120


def until(condition, what):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Process:
    """A command in a process group of its own, with both of its outputs in one file."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("wb") as output:
            self.popen = subprocess.Popen(
                command, stdout=output, stderr=subprocess.STDOUT, start_new_session=True, **options
            )
        self.pid = self.popen.pid

    @property
    def output(self):
        return self.log.read_text()

    def wait_for(self, pattern):
        def found():
            ended = self.popen.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, self.output
            return match

        return until(found, f"“{pattern}” in {self.log}")

    def family(self):
        """The ids of the process and of all that it started, as far as they are alive."""
        table = subprocess.check_output(["ps", "-A", "-o", "pid=,pgid=,stat="], text=True)
        rows = map(str.split, table.splitlines())
        return [
            int(pid) for pid, group, state in rows if int(group) == self.pid and state[0] != "Z"
        ]

    def stop(self, how=signal.SIGTERM):
        """Signal this one process, and return its exit code."""
        self.popen.send_signal(how)
        return self.popen.wait(PATIENCE_SECONDS)

    def kill_family(self):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self.popen.wait()


class Site:
    """A data folder and its environment. Leaving the `with` block ends what it started."""

    def __init__(self, folder, **environment):
        self.folder = Path(folder)
        self.home = self.folder / "home"
        self.folder.mkdir(parents=True, exist_ok=True)
        inherited = {key: value for key, value in os.environ.items() if key not in NOT_INHERITED}
        self.environment = inherited | {"EVALSITE_HOME": str(self.home)} | environment
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            process.kill_family()

    def run(self, *arguments, check=True, **options):
        command = [*EVALSITE, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, **options
        )
        assert not (check and done.returncode), done.stderr
        return done

    def start(self, *arguments, **options):
        log = self.folder / f"{len(self.processes)}-{arguments[0]}.log"
        command = [*EVALSITE, *map(str, arguments)]
        self.processes.append(Process(command, log, env=self.environment, **options))
        return self.processes[-1]

    def serve(self, command="serve", *arguments, **options):
        """Returns once the site answers at `url`."""
        server = self.start(command, "--port", self.port, *arguments, **options)
        server.wait_for("Serving ")
        return server


class HttpJudge:
    """Uses the plain forms, as a browser without JavaScript does. Errors raise OSError."""

    def __init__(self, link):
        self.cookies = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        self.link = self.url = link
        self.html = ""

    def visit(self, address, form=None):
        body = None if form is None else urlencode(form).encode()
        with self.opener.open(urljoin(self.url, address), body, PATIENCE_SECONDS) as response:
            self.html, self.url = response.read().decode(), response.url
        return self

    def post(self, address, form):
        token = re.search(r'name="csrfmiddlewaretoken" value="([^"]+)"', self.html)[1]
        return self.visit(address, form | {"csrfmiddlewaretoken": token})

    def join(self):
        return self.visit(self.link).post(self.link, {})

    @property
    def address(self):
        """Where the page in view is sent, or None if it is not one to rate."""
        action = re.search(r'action="([^"]+)" class="rating', self.html)
        return action and action[1]

    @property
    def pseudonym(self):
        return re.search(r'data-judge="([^"]+)"', self.html)[1]

    @property
    def texts(self):
        return [unescape(text) for text in re.findall(r'class="text"[^>]*>(.*?)</p>', self.html)]

    def rate(self, score=4):
        """`score` is one value for every item, or a function of the item's text."""
        form = {
            f"answer-{position}-0": score(text) if callable(score) else score
            for position, text in enumerate(self.texts)
        }
        return self.post(self.address, form)
