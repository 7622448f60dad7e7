"""A test here starts a real site, and its own ORM calls reach that site's database."""

import tempfile
from contextlib import ExitStack

import pytest

from tests.databases import using_database
from tests.servers import Postgres, Redis
from tests.site import Site

LEASE_SECONDS = "3"


@pytest.fixture(scope="session")
def postgres():
    # Not under pytest's own folder, which the postgres user may not enter.
    # Syncing guards against the machine's crash, not the server's, and would slow its recovery.
    with tempfile.TemporaryDirectory() as folder, Postgres(folder, "--fsync=off") as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path) as server:
        yield server


@pytest.fixture
def new_site(tmp_path, django_db_blocker, settings):
    """Each call is another host, with a disk of its own. The ORM follows the latest."""

    def make(name="host", **environment):
        site = Site(tmp_path / name, EVALSITE_JOB_LEASE_SECONDS=LEASE_SECONDS, **environment)
        url = environment.get("DATABASE_URL", f"sqlite:///{site.home}/evalsite.sqlite3")
        settings.CELERY_BROKER_URL = environment.get("CELERY_BROKER_URL", "")
        stack.enter_context(using_database(url))
        return stack.enter_context(site)

    with django_db_blocker.unblock(), ExitStack() as stack:
        yield make


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def cluster(postgres, redis):
    """The environment that the hosts of one site share."""
    return {"DATABASE_URL": postgres.new_database(), "CELERY_BROKER_URL": redis.url}


@pytest.fixture(params=["sqlite", "postgresql"])
def either_site(request, new_site):
    if request.param == "sqlite":
        return new_site()
    return new_site(DATABASE_URL=request.getfixturevalue("postgres").new_database())
