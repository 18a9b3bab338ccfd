"""Papers from OpenReview, with and without a login."""

import pytest

from bot.ingest.full_texts import fetch_text
from bot.sources.listing import SourceError
from bot.sources.live.archives import Unavailable
from bot.sources.live.openreview import LoginNeeded
from tests.harness.archive import Reply
from tests.harness.openreview import LOGIN, V1, V2, OpenReview
from tests.harness.pdfs import TIDENET, another, pdf_of
from tests.reading.desk import listed

COMMITTEE = ["ICLR.cc/2026/Conference/Program_Chairs"]


@pytest.fixture
def site(mirror):
    return OpenReview(mirror)


@pytest.mark.parametrize("host", [V2, V1])
def test_a_public_paper_is_fetched_with_the_login(site, mirror, replica, host):
    forum = site.submit(TIDENET, host)["id"]
    text, address = fetch_text(replica(**LOGIN), listed(TIDENET, openreview_id=forum))
    assert (text.title, address) == (TIDENET.title, f"https://openreview.net/pdf?id={forum}")
    assert len(mirror.asked_for("/login")) == 1


@pytest.mark.parametrize(
    ("host", "change"),
    [
        (V2, {"readers": COMMITTEE}),
        (V1, {"readers": COMMITTEE}),
        (V2, {"readers": ["ICLR.cc/2026/Conference/everyone"]}),
        (V2, {"readers": None}),
        (V1, {"nonreaders": COMMITTEE}),
        (V2, {"ddate": 1}),
    ],
)
def test_what_only_the_login_may_read_is_neither_fetched_nor_added(
    site, mirror, replica, desk_with, host, change
):
    note = site.submit(TIDENET, host)
    note.update(change)
    with pytest.raises(SourceError, match="no such paper to everyone"):
        fetch_text(replica(**LOGIN), listed(TIDENET, openreview_id=note["id"]))
    said = desk_with(**LOGIN).answer_to(f"https://openreview.net/forum?id={note['id']}")
    assert "no such paper to everyone" in said
    assert "TideNet" not in said
    assert not mirror.asked_for("/pdf")


def test_a_public_note_keeps_its_private_authors_and_pdf(site, mirror, desk_with):
    note, desk = site.submit(TIDENET), desk_with(**LOGIN)
    for name in ("authors", "pdf"):
        note["content"][name]["readers"] = COMMITTEE
    said = desk.answer_to(f"https://openreview.net/forum?id={note['id']}")
    assert TIDENET.title in said
    assert "Brandt" not in said
    assert "does not show its PDF to everyone" in desk.answer_to("which optimizer?")
    assert not mirror.asked_for("/pdf")


def test_pasted_links_are_added_without_a_download_each_even_under_review(site, mirror, desk_with):
    papers, desk = [another("Kelpwise", "anchors"), another("Brinewise", "buoys")], desk_with(**LOGIN)
    notes = [site.submit(papers[0], venueid="ICLR.cc/2026/Conference/Submission"), site.submit(papers[1], V1)]
    said = desk.answer_to(" ".join(f"https://openreview.net/forum?id={note['id']}" for note in notes))
    assert all(paper.title in said for paper in papers)
    assert not mirror.asked_for("/pdf")
    assert "Adafactor" in desk.answer_to("which optimizer does Kelpwise use?")


@pytest.mark.parametrize("host", ["aclanthology.org", "openreview.net"])
def test_the_token_does_not_follow_a_redirect_to_another_host(site, mirror, replica, host):
    forum = site.submit(TIDENET)["id"]
    mirror.routes[f"/{V2}/pdf"] = Reply(status=302, headers={"Location": f"https://{host}/moved.pdf"})
    mirror.routes[f"/{host}/moved.pdf"] = pdf_of(TIDENET)
    fetch_text(replica(**LOGIN), listed(TIDENET, openreview_id=forum))
    [moved] = mirror.asked_for("moved.pdf")
    assert site.token not in str(moved.headers)


def test_the_password_does_not_follow_a_redirect(site, mirror, replica):
    mirror.routes[f"/{V2}/login"] = Reply(status=307, headers={"Location": "https://aclanthology.org/login"})
    with pytest.raises(SourceError, match="HTTP 307"):
        fetch_text(replica(**LOGIN), listed(TIDENET, openreview_id="forum0000"))
    assert not mirror.asked_for("aclanthology")


def test_a_token_that_has_ended_is_renewed(site, desk_with):
    desk, notes = desk_with(**LOGIN), [site.submit(TIDENET), site.submit(another("Kelpwise"))]
    for note in notes:
        assert "Added 1 paper" in desk.answer_to(f"https://openreview.net/forum?id={note['id']}")
        site.token = "second-token"


def test_a_wrong_password_is_tried_once(site, mirror, replica):
    archives = replica(openreview_username="ada", openreview_password="moo")
    mirror.publish(another("Kelpwise"))
    for _ in range(2):
        with pytest.raises(LoginNeeded, match="refused the login"):
            fetch_text(archives, listed(TIDENET, openreview_id="forum0000"))
    assert len(mirror.asked_for("/login")) == 1


def test_while_the_next_turn_is_far_off_arxiv_is_asked(site, mirror, replica):
    papers, archives = [TIDENET, another("Kelpwise"), another("Brinewise", "buoys")], replica(**LOGIN)
    first, second, third = (listed(paper, openreview_id=site.submit(paper)["id"]) for paper in papers)
    arxiv_id = mirror.publish(papers[1])
    fetch_text(archives, first)
    assert fetch_text(archives, second)[1].endswith(arxiv_id)
    with pytest.raises(Unavailable, match="my next turn is in 2 min"):
        fetch_text(archives, third)
    assert len(mirror.asked_for("/notes")) == 1


def test_without_a_login_arxiv_is_asked_the_turn_is_kept_and_the_log_says_so_once(
    site, mirror, replica, caplog
):
    arxiv_id, archives = mirror.publish(TIDENET), replica()
    paper = listed(TIDENET, openreview_id=site.submit(TIDENET)["id"])
    for _ in range(2):
        assert fetch_text(archives, paper)[1].endswith(arxiv_id)
    assert not mirror.asked_for("openreview")
    assert caplog.text.count("Set OPENREVIEW_USERNAME") == 1
    assert "openreview" in fetch_text(replica(**LOGIN), paper)[1]
