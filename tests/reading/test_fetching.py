"""Archives, and the queue of tasks."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.ingest.full_texts import fetch_text
from bot.papers.archives import pdf_addresses
from bot.papers.links import find_references
from bot.papers.record import Paper
from bot.sources.listing import SourceError
from bot.sources.live.archives import Unavailable
from bot.tasks import queue
from bot.tasks.kinds import FetchText, Lane, TaskOutcome
from tests.harness.archive import Reply
from tests.harness.library import NOW
from tests.harness.pdfs import TIDENET, another, pdf_of
from tests.reading.desk import listed

PDF = "https://aclanthology.org/2024.acl-long.1.pdf"


@pytest.mark.parametrize(
    ("link", "pdf"),
    [
        ("https://huggingface.co/papers/2401.00001", "https://arxiv.org/pdf/2401.00001"),
        ("https://openreview.net/forum?id=aB3_x9", "https://openreview.net/pdf?id=aB3_x9"),
        ("https://doi.org/10.18653/v1/2024.acl-long.1", PDF),
        (
            "https://proceedings.mlr.press/v235/lee24a.html",
            "https://proceedings.mlr.press/v235/lee24a/lee24a.pdf",
        ),
        (
            "https://papers.nips.cc/paper_files/paper/2023/hash/0a1b-Abstract-Conference.html",
            "https://proceedings.neurips.cc/paper_files/paper/2023/file/0a1b-Paper-Conference.pdf",
        ),
        (
            "https://openaccess.thecvf.com/content/CVPR2023/html/Lee_Socks_CVPR_2023_paper.html",
            "https://openaccess.thecvf.com/content/CVPR2023/papers/Lee_Socks_CVPR_2023_paper.pdf",
        ),
        ("http://proceedings.mlr.press/v9/Lee10.html", "https://proceedings.mlr.press/v9/Lee10/Lee10.pdf"),
        (
            "http://proceedings.mlr.press/v202/a.o'lee23a.pdf",
            "https://proceedings.mlr.press/v202/a.o'lee23a/a.o'lee23a.pdf",
        ),
        (
            "http://openaccess.thecvf.com/content_iccv_2017/html/Lee_Socks_ICCV_2017_paper.html",
            "https://openaccess.thecvf.com/content_ICCV_2017/papers/Lee_Socks_ICCV_2017_paper.pdf",
        ),
        ("http://papers.nips.cc/paper/1234-odd-socks", "https://papers.nips.cc/paper/1234-odd-socks.pdf"),
        ("http://papers.nips.cc/paper/1234-odd-socks.pdf", "https://papers.nips.cc/paper/1234-odd-socks.pdf"),
        ("https://example.org/paper.pdf", None),
    ],
)
def test_a_link_leads_to_its_archives_pdf(link, pdf):
    assert next(iter(pdf_addresses(*find_references(link))), None) == pdf


@pytest.mark.parametrize("target", ["{mirror}/elsewhere", "https://aclanthology.org.example.org/a.pdf"])
def test_a_redirect_out_of_the_archives_is_not_followed(mirror, replica, target):
    mirror.routes["/aclanthology.org/2024.acl-long.1.pdf"] = Reply(
        status=302, headers={"Location": target.format(mirror=mirror.url)}
    )
    with pytest.raises(SourceError, match="I fetch only from"):
        replica().get(PDF)
    assert len(mirror.requests) == 1


@pytest.mark.parametrize("target", ["/b.pdf", "https://aclanthology.org/b.pdf", "/aclanthology.org/b.pdf"])
def test_a_redirect_within_an_archive_is(mirror, replica, target):
    mirror.routes["/aclanthology.org/2024.acl-long.1.pdf"] = Reply(status=301, headers={"Location": target})
    mirror.routes["/aclanthology.org/b.pdf"] = b"content"
    assert replica().get(PDF) == b"content"


@pytest.mark.both_databases
def test_replicas_share_an_archives_rate_limit_and_its_refusal(mirror, replica):
    address = f"https://arxiv.org/pdf/{mirror.publish(TIDENET)}"
    for _ in range(3):
        replica().get(address)
    assert mirror.pauses == [0, 3, 6]
    mirror.routes["/export.arxiv.org/pdf/2501.00001"] = Reply(status=403)
    for cause in ("HTTP 403", "my next turn is in 60 min"):
        with pytest.raises(Unavailable, match=cause):
            replica().get(address)
    assert len(mirror.requests) == 4


def test_a_paper_without_a_link_is_found_by_title_only_if_its_authors_agree(mirror, replica):
    mirror.publish(replace(another("Namesake"), title=TIDENET.title))
    paper = Paper(id="a", title=TIDENET.title, authors=TIDENET.authors, abstract=TIDENET.abstract, year=2021)
    with pytest.raises(SourceError, match="no paper of its title and authors"):
        fetch_text(replica(), paper)
    arxiv_id = mirror.publish(TIDENET)
    assert fetch_text(replica(), paper)[1].endswith(arxiv_id)
    assert fetch_text(replica(), replace(paper, title=None))[1].endswith(arxiv_id)
    mirror.routes["/aclanthology.org/2024.acl-long.1.pdf"] = pdf_of(TIDENET)
    assert fetch_text(replica(), replace(paper, pdf=PDF))[1] == PDF


def test_a_stated_pdf_is_asked_for_first_and_as_it_is_spelt(mirror, replica):
    mirror.routes["/proceedings.mlr.press/v30/Lee13.pdf"] = pdf_of(TIDENET)
    fetch_text(replica(), listed(TIDENET, pdf="http://proceedings.mlr.press/v30/Lee13.pdf"))
    assert len(mirror.requests) == 1


@pytest.mark.parametrize("states_length", [True, False])
def test_a_pdf_that_arxivs_export_host_cuts_off_comes_from_its_main_host(mirror, replica, states_length):
    whole, paper = pdf_of(TIDENET), listed(TIDENET, arxiv_id="2501.00001")
    cut = Reply(whole[:-300], headers={"Content-Length": len(whole)} if states_length else {})
    mirror.routes |= {"/export.arxiv.org/pdf/2501.00001": cut, "/arxiv.org/pdf/2501.00001": whole}
    assert fetch_text(replica(), paper)[0].sections[-1].heading == "Limitations"
    mirror.routes["/arxiv.org/pdf/2501.00001"] = cut
    with pytest.raises(Unavailable, match="arXiv cut the download off"):
        fetch_text(replica(), paper)


def test_arxiv_is_asked_again_after_429(mirror, replica):
    arxiv_id = mirror.publish(TIDENET)
    replies = iter([Reply(status=429), Reply(status=429, headers={"Retry-After": 40}), pdf_of(TIDENET)])
    mirror.routes[f"/export.arxiv.org/pdf/{arxiv_id}"] = lambda request: next(replies)
    assert fetch_text(replica(), listed(TIDENET, arxiv_id=arxiv_id))[0].title == TIDENET.title
    assert mirror.pauses == [0, 5, 40]


def test_arxivs_429_after_a_lasting_failure_is_named_and_passes(mirror, replica):
    mirror.routes["/export.arxiv.org/api/query"] = Reply(status=429)
    with pytest.raises(Unavailable, match=r"OpenReview needs a login.*arXiv limits requests \(HTTP 429\)"):
        fetch_text(replica(), listed(TIDENET, openreview_id="forum0001"))


@pytest.mark.parametrize("name", ["Don't Guess", "Tide 3.5"])
def test_a_title_is_sought_in_arxivs_own_words(mirror, replica, name):
    arxiv_id = mirror.publish(replace(TIDENET, title=f"{name}: Harbour Floods"))
    paper = replace(listed(TIDENET), title=f"{name}: Harbour Floods".replace("'", "’"))
    assert fetch_text(replica(), paper)[1].endswith(arxiv_id)


def test_a_record_without_its_subtitle_finds_its_arxiv_copy(mirror, replica):
    arxiv_id = mirror.publish(TIDENET)
    assert fetch_text(replica(), Paper(id="a", title="TideNet", authors=TIDENET.authors))[1].endswith(
        arxiv_id
    )


@pytest.mark.both_databases
def test_a_task_has_one_worker_outlives_it_and_its_failure_is_forgotten(database):
    task, later = FetchText("a"), NOW + queue.LEASE
    with database.write() as session:
        queue.enqueue(session, FetchText("ahead"), NOW - timedelta(hours=1), is_awaited=False)
        for _ in range(2):
            queue.enqueue(session, task, NOW)
        assert [queue.claim(session, Lane.PAPERS, [], NOW) for _ in range(3)] == [
            task,
            FetchText("ahead"),
            None,
        ]
        assert queue.claim(session, Lane.PAPERS, [], later) == task
        queue.finish(session, task.key, TaskOutcome("down"), later, timedelta(minutes=5))
        assert queue.outcomes(session, [task.key], later) == {task.key: TaskOutcome("down")}
        assert not queue.outcomes(session, [task.key], later + timedelta(minutes=6))
