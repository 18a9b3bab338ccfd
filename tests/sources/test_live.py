"""The live clients, against a loopback server that replays the samples and the services' known behaviour."""

import json

import pytest

from bot.sources.listing import SourceError
from tests.harness.archive import Reply
from tests.sources.samples import PAPERS, as_samples
from tests.sources.test_bibliographies import note
from tests.sources.test_tables import PLAIN

V2, V1 = "/api2.openreview.net", "/api.openreview.net"
ARXIV = "/export.arxiv.org/api/query"
DAILY = "/huggingface.co/api/daily_papers"
NEURIPS = "/neurips.cc/static/virtual/data/neurips-2024"
BROWSER_CHECK = "<html><head><title>Verifying your browser</title></head><body>One moment</body></html>"


@pytest.fixture
def sample(shared):
    return lambda name: (shared / "formats" / name).read_text(encoding="utf-8")


def in_turn(*replies):
    remaining = iter(replies)
    return lambda request: next(remaining)


def test_a_url_is_followed_and_named_without_its_secrets(mirror):
    mirror.routes |= {"/icml2024.csv": Reply(status=302, headers={"Location": "/moved"}), "/moved": PLAIN}
    listing = mirror.read(mirror.url.replace("//", "//ada:secret@") + "/icml2024.csv?key=secret")
    assert (as_samples(listing), listing.records[0].venue) == (PAPERS, "ICML")
    assert listing.name == f"{mirror.url}/icml2024.csv"


def test_a_rate_limit_is_waited_out_and_a_long_one_reported(mirror):
    limited = [
        Reply(status=429, headers=headers)
        for headers in ({"RateLimit": '"api";r=0;t=42'}, {"Retry-After": 70})
    ]
    mirror.routes["/a"] = in_turn(
        *limited, Reply(status=503), PLAIN, Reply(status=429, headers={"ratelimit-reset": 1800})
    )
    assert as_samples(mirror.read(f"{mirror.url}/a")) == PAPERS
    assert mirror.pauses == [42, 70, 12]
    with pytest.raises(SourceError, match="Try again in 30 minutes"):
        mirror.read(f"{mirror.url}/a")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(PLAIN, headers={"Content-Length": 9999}), "cut off"),
        (Reply(PLAIN, headers={"Content-Length": 10**10}), "more than the limit"),
        (Reply(status=500), "HTTP 500"),
        (Reply(status=401), "needs a login"),
        (BROWSER_CHECK, "login page"),
    ],
)
def test_a_failed_download_names_its_cause(mirror, reply, cause):
    mirror.routes["/a"] = reply
    with pytest.raises(SourceError, match=cause):
        mirror.read(f"{mirror.url}/a")


@pytest.mark.parametrize(
    "target", ["neurips:next", "acl:../x", "pmlr:icml", "openreview:a b", "arxiv:1?x", "hf:soon"]
)
def test_a_mistyped_source_gets_an_example_and_no_request(mirror, target):
    with pytest.raises(SourceError, match=f" {target.partition(':')[0]}:"):
        mirror.read(target)
    assert mirror.requests == []


def test_a_conference_site_with_abstracts_in_a_second_file(mirror):
    events = [
        {
            "id": n,
            "name": p.title,
            "authors": [{"fullname": name} for name in p.authors],
            "eventtype": "Poster",
        }
        | {
            "decision": "Accept (regular)",
            "virtualsite_url": f"/virtual/2024/poster/{n}",
            "session": "Poster Session 1",
        }
        | {"starttime": "2024-12-11T11:00:00-08:00", "poster_position": f"#{n}"}
        for n, p in enumerate(PAPERS)
    ]
    talk = events[0] | {"id": 9, "eventtype": "Oral", "decision": None, "session": "Oral 1"}
    mirror.routes[f"{NEURIPS}-orals-posters.json"] = {"count": 5, "next": None, "results": [talk, *events]}
    mirror.routes[f"{NEURIPS}-abstracts.json"] = {str(n): paper.abstract for n, paper in enumerate(PAPERS)}
    listing = mirror.read("NeurIPS:2024")
    first = listing.records[0]
    assert (as_samples(listing), listing.partial, listing.key) == (PAPERS, False, "neurips:2024")
    assert (first.venue, first.year, first.track) == ("NeurIPS", 2024, "oral")
    assert (first.url, first.session.position) == ("https://neurips.cc/virtual/2024/poster/0", "#0")


def test_a_conference_site_that_gives_only_its_first_page(mirror, sample):
    reply = json.loads(sample("virtual-orals-posters-eccv2026.json")) | {
        "count": 5163,
        "next": f"{mirror.url}/api",
    }
    mirror.routes["/eccv.ecva.net/static/virtual/data/eccv-2026-orals-posters.json"] = reply
    listing = mirror.read("eccv:2026")
    assert (len(listing.records), listing.partial) == (5, True)
    assert listing.problems == ["the list is cut off: it holds 7 of 5,163 entries"]
    assert "no abstracts" in listing.notes[0]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "no list of papers for 2024"),
        ({"results": []}, "no papers for 2024 yet"),
        (BROWSER_CHECK, "login page"),
    ],
)
def test_a_conference_site_without_a_list(mirror, reply, cause):
    mirror.routes[f"{NEURIPS}-orals-posters.json"] = reply
    with pytest.raises(SourceError, match=cause):
        mirror.read("neurips:2024")


def test_acl_and_pmlr(mirror, sample):
    anthology = "/raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml"
    mirror.routes[f"{anthology}/2022.acl.xml"] = sample("acl-anthology-2022.acl.xml")
    mirror.routes["/proceedings.mlr.press/v227/assets/bib/bibliography.bib"] = sample("pmlr-midl2023.bib")
    assert [len(mirror.read(target).records) for target in ("acl:2022.acl", "pmlr:227")] == [48, 50]
    with pytest.raises(SourceError, match="pmlr:9999: PMLR has no volume 9999"):
        mirror.read("pmlr:9999")


def openreview(mirror, notes, fail_from=10**6):
    def log_in(request):
        return (
            {"token": "t0k"}
            if json.loads(request.body) == {"id": "ada", "password": "baa"}
            else Reply(status=400)
        )

    def page(request):
        offset = int(request.query["offset"])
        if request.headers["Authorization"] != "Bearer t0k":
            return BROWSER_CHECK
        if int(request.query["limit"]) > 1000 or offset >= fail_from:
            return Reply(status=400)
        return {"notes": notes[offset : offset + 20], "count": len(notes)}

    mirror.routes |= {f"{V2}/login": log_in, f"{V2}/notes": page}
    return lambda password: mirror.read(
        "openreview:ICLR.cc/2026/Conference", openreview_username="ada", openreview_password=password
    )


def test_openreview_logs_in_and_pages(mirror, sample):
    read = openreview(mirror, json.loads(sample("openreview-v2-notes-iclr2026.json")))
    listing = read("baa")
    assert (len(listing.records), listing.partial) == (19, False)
    assert [request.query.get("offset") for request in mirror.requests] == [None, "0", "20", "40"]
    with pytest.raises(SourceError, match="refused the login"):
        read("moo")


def test_openreview_failing_midway_is_a_partial_list(mirror):
    notes = [note(f"paper{n:04}", f"paper{n:04}", "Submission", title=f"Paper {n}") for n in range(30)]
    listing = openreview(mirror, notes, fail_from=20)("baa")
    assert (len(listing.records), listing.partial) == (20, True)
    assert "cut off after 20 notes" in listing.problems[0]


@pytest.mark.parametrize("reply", [BROWSER_CHECK, Reply({"name": "ChallengeRequiredError"}, 403)])
def test_openreview_without_a_login(mirror, reply):
    mirror.routes[f"{V2}/notes"] = reply
    with pytest.raises(SourceError, match=r"needs a login\. Set OPENREVIEW_USERNAME"):
        mirror.read("openreview:ICLR.cc/2026/Conference")


def test_openreview_two_factor_login(mirror):
    read = openreview(mirror, [])
    mirror.routes[f"{V2}/login"] = {"mfaPending": True}
    with pytest.raises(SourceError, match="two-factor"):
        read("baa")


def test_openreview_falls_back_to_v1_and_never_reports_no_papers_as_a_list(mirror):
    paper = note("sheep0001", "sheep0001", "Blind_Submission", title="Sheep")
    mirror.routes[f"{V2}/notes"] = {"notes": []}
    mirror.routes[f"{V1}/notes"] = lambda request: {
        "notes": [paper]
        if (request.query.get("invitation"), request.query["offset"]) == (paper["invitation"], "0")
        else []
    }
    assert [record.title for record in mirror.read("openreview:ICLR.cc/2019/Conference").records] == ["Sheep"]
    with pytest.raises(SourceError, match="Check its id"):
        mirror.read("openreview:ICLR.cc/1919/Conference")


def atom(numbers, total):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/2501.{n:05}v1</id><title>Paper {n}</title></entry>" for n in numbers
    )
    return f"<feed><id>https://arxiv.org/api/x</id><totalResults>{total}</totalResults>{entries}</feed>"


def test_arxiv_feed_and_its_empty_weekend(mirror, sample):
    mirror.routes["/rss.arxiv.org/rss/cs.AI"] = in_turn(
        sample("arxiv-rss-cs.AI.xml"), sample("arxiv-rss-weekend-empty.xml"), Reply(status=400)
    )
    assert len(mirror.read("arxiv:cs.AI").records) == 3
    assert "weekends" in mirror.read("arxiv:cs.AI").notes[0]
    with pytest.raises(SourceError, match="does not know this category"):
        mirror.read("arxiv:cs.AI")


def test_arxiv_pages_slowly_and_retries_a_wrongly_empty_page(mirror):
    mirror.routes[ARXIV] = in_turn(atom([1, 2], 3), atom([], 0), atom([3], 3))
    listing = mirror.read("arxiv:cs.CL/2025-01")
    assert (len(listing.records), listing.partial, mirror.pauses) == (3, False, [3, 3, 3])
    assert [request.query["start"] for request in mirror.requests] == ["0", "2", "2"]
    assert (
        mirror.requests[0].query["search_query"]
        == "(cat:cs.CL) AND submittedDate:[202501010000 TO 202501312359]"
    )


def test_arxiv_that_stays_empty_is_a_partial_list(mirror):
    mirror.routes[ARXIV] = lambda request: atom([1, 2] if request.query["start"] == "0" else [], 9)
    assert mirror.read("arxiv:cs.CL/2025-01").problems == ["the list is cut off: arXiv gave 2 of 9 papers"]


def test_arxiv_by_id(mirror, sample):
    refused = Reply(sample("arxiv-api-error-400.atom.xml"), 400)
    mirror.routes[ARXIV] = in_turn(atom([7], 1), sample("arxiv-api-empty.atom.xml"), refused)
    assert mirror.read("arxiv:2501.00007v2").records[0].arxiv_id == "2501.00007"
    for cause in ("no paper with this id", "incorrect id format"):
        with pytest.raises(SourceError, match=cause):
            mirror.read("arxiv:2501.99999")


def test_hugging_face(mirror, sample):
    papers = json.loads(sample("hf-daily-papers.json"))
    mirror.routes[DAILY] = lambda request: papers[12 * int(request.query["p"]) :][:12]
    assert len(mirror.read("hf:daily").records) == 12
    assert len(mirror.read("hf:2026-W24", hugging_face_token="t0k").records) == 30
    assert (mirror.requests[-1].query["week"], mirror.requests[-1].headers["Authorization"]) == (
        "2026-W24",
        "Bearer t0k",
    )


def test_hugging_face_weekend_and_bad_date(mirror):
    mirror.routes[DAILY] = in_turn([], Reply(status=400))
    assert "weekends" in mirror.read("hf:2026-06-13").notes[0]
    with pytest.raises(SourceError, match="does not accept this date"):
        mirror.read("hf:2026-13-45")
