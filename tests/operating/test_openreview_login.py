"""What the operator is told of OpenReview's login."""

import pytest

from bot.papers.record import Record
from tests.harness.archive import Archive
from tests.harness.library import library_of
from tests.harness.openreview import LOGIN, OpenReview
from tests.harness.pdfs import TIDENET, another

SETTINGS = {name.upper(): value for name, value in LOGIN.items()}


@pytest.fixture
def run(paperbot, database, database_url, tmp_path):
    """On a library whose one paper is only on OpenReview."""
    with Archive() as archive:
        archive.publish(another("Kelpwise"))
        forum = OpenReview(archive).submit(TIDENET)["id"]
        library_of(database, tmp_path, [Record(title=TIDENET.title, openreview_id=forum)])
        settings = {
            "PAPERBOT_FETCH": "true",
            "PAPERBOT_SOURCE_MIRROR": archive.url,
            "PAPERBOT_DATABASE_URL": database_url,
        }
        yield lambda *arguments, **more: paperbot(*arguments, **settings, **more)


@pytest.mark.both_databases
def test_fetch_says_what_a_login_would_add_and_works_as_soon_as_one_is_set(run):
    ran = run("fetch", "--json")
    assert "OpenReview needs a login" in ran.json[0]["problems"][0]["problem"]
    assert (
        ran.stderr.count("Set OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD to read those that arXiv lacks")
        == 1
    )
    assert run("fetch", "--json", **SETTINGS).json[0]["fetched"] == 1


def test_doctor_counts_the_papers_that_need_a_login_and_tries_one_that_is_set(run):
    def finding(**settings):
        [found] = [each for each in run("doctor", "--json", **settings).json if each["check"] == "openreview"]
        return found

    missing = finding()
    assert missing["warning"]
    assert "link only to OpenReview: 1." in missing["message"]
    assert finding(**SETTINGS)["ok"]
    assert "refused the login" in finding(**SETTINGS | {"OPENREVIEW_PASSWORD": "moo"})["message"]
