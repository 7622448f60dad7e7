import signal

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection

from judging.models import Study
from tests.databases import using_database
from tests.faults.crowd import Crowd, study_for_a_crowd
from tests.releases import BACKUPS
from tests.releases.contents import every_row, export, fill_site
from tests.site import HttpJudge, until
from tests.studies import link_of

pytestmark = pytest.mark.faults


def test_a_site_moves_to_postgresql_and_back_with_identical_reports(new_site, postgres, tmp_path):
    def contents():
        return every_row(), [export(name) for name in ("json", "html", "csv", "methods")]

    site = new_site("laptop")
    site.run("migrate")
    link = fill_site()["judge_link"]
    original = contents()
    for name, environment in [("cluster", {"DATABASE_URL": postgres.new_database()}), ("back", {})]:
        site.run("backup", tmp_path / f"to-{name}.zip")
        site = new_site(name, **environment)
        site.run("restore", tmp_path / f"to-{name}.zip")
        assert contents() == original
    site.serve()
    assert "Start" in HttpJudge(site.url).visit(link).html


def test_a_backup_taken_under_judges_is_one_moment_and_restores_into_the_running_site(
    either_site, tmp_path
):
    either_site.serve()
    study = study_for_a_crowd()
    with Crowd(either_site, study) as crowd:
        before = set(crowd.acknowledged)
        either_site.run("backup", tmp_path / "site.zip")
        crowd.carry_on()
        assert crowd.errors == []
        latest = len(crowd.stored())
        either_site.run("restore", tmp_path / "site.zip", "--overwrite")
    assert before <= {(name, text) for name, text, _ in crowd.stored()}
    assert len(crowd.stored()) < latest
    crowd.assert_consistent()
    # The pages that the judges were on no longer exist, so they go back to their link.
    assert crowd.judges[0].join().rate().address
    assert HttpJudge(either_site.url + link_of(study)).join().rate().address


def test_postgresql_keeps_its_data_when_a_restore_fails_half_way(new_site, postgres, tmp_path):
    with using_database(f"sqlite:///{tmp_path}/lax"):
        call_command("restore", BACKUPS[-1])
        # SQLite does not hold a column to its length.
        Study.objects.update(title="x" * 201)
        call_command("backup", tmp_path / "site.zip")
    site = new_site(DATABASE_URL=postgres.new_database())
    site.run("restore", BACKUPS[-1])
    before = every_row()
    refused = site.run("restore", tmp_path / "site.zip", "--overwrite", check=False)
    assert "Nothing was restored" in refused.stderr and "too long" in refused.stderr
    assert every_row() == before
    constraints = connection.introspection.get_constraints(connection.cursor(), "judging_rating")
    assert sum(bool(each["foreign_key"]) for each in constraints.values()) == 4


def test_two_servers_started_together_make_one_site(either_site):
    servers = [either_site.start("demo", "--no-browser", "--port", 0) for _ in range(2)]
    links = {server.wait_for(r"Judge link: .+(/join/.+)")[1] for server in servers}
    assert len(links) == User.objects.count() == 1
    assert Study.objects.count() == 2


def test_two_sites_started_together_never_share_a_port(new_site):
    sites = [new_site("one"), new_site("other")]
    servers = [site.start("serve", "--port", sites[0].port) for site in sites]
    [loser] = until(lambda: [each for each in servers if each.popen.poll()], "one to give up")
    assert "Try another --port" in loser.output
    servers.remove(loser)
    servers[0].wait_for("Serving ")
    assert servers[0].stop(signal.SIGTERM) == 0
