"""CVF, DBLP and looking up ids, and the archives' habits, against a loopback server."""

import re

import pytest

from bot.sources.listing import SourceError
from bot.sources.live import arxiv, dblp
from tests.harness.archive import Reply
from tests.sources.layouts import WITHOUT_ABSTRACTS
from tests.sources.samples import PAPERS, cleaned
from tests.sources.test_bibliographies import note
from tests.sources.test_live import ARXIV, V2, atom, in_turn

CVPR = "/openaccess.thecvf.com/CVPR2024"
DBLP = "/sparql.dblp.org/sparql"
ACL = (
    '<collection id="{}"><volume id="{}"><meta><year>2019</year><venue>acl</venue></meta><paper id="7">'
    '<title>Sheep</title><pdf hash="0a0a0a0a"/><url type="code">https://example.org/a</url>'
    '<award name="Best Paper">For counting well.</award></paper><paper id="8"><title>Kites</title></paper>'
    "</volume></collection>"
)


def test_cvf_gives_papers_with_links_to_its_own_site(mirror):
    mirror.routes[CVPR] = WITHOUT_ABSTRACTS["saved from CVF"]
    records = mirror.read("cvpr:2024").records
    assert [(record.title, record.authors) for record in records] == [(p.title, p.authors) for p in PAPERS]
    first = records[0]
    assert (first.venue, first.year, first.pdf) == ("CVPR", 2024, "https://openaccess.thecvf.com/1.pdf")
    with pytest.raises(SourceError, match="has no ICCV 2024"):
        mirror.read("iccv:2024")


def test_cvf_years_that_have_only_a_page_a_day(mirror):
    days = '<html><a href="CVPR2024.py?day=2024-06-16">Day 1</a><a href="?day=2024-06-17">Day 2</a></html>'
    mirror.routes[CVPR] = lambda request: (
        WITHOUT_ABSTRACTS["saved from CVF"] if request.query.get("day", "").startswith("2024") else days
    )
    assert len(mirror.read("cvpr:2024").records) == 2 * len(PAPERS)


def sparql(*rows):
    """DBLP's SPARQL service with these rows, beside its search API's proof of work."""

    def answer(request):
        limit, offset = map(int, re.search(r"LIMIT (\d+) OFFSET (\d+)", request.query["query"]).groups())
        bindings = [{name: {"value": value} for name, value in row.items()} for row in rows]
        return {"results": {"bindings": bindings[offset : offset + limit]}}

    return {DBLP: answer, "/dblp.org/search/publ/api": "<html><title>Proving your work</title></html>"}


def dblp_rows(title, *authors, kind="Inproceedings"):
    paper = {"paper": title, "type": f"https://dblp.org/rdf/schema#{kind}", "title": f"{title}."}
    paper |= {"venue": "KDD (2)", "year": "2023", "doi": f"https://doi.org/10.1000/{title.upper()}"}
    return [paper | {"position": str(n), "author": author} for n, author in enumerate(authors, 1)]


def test_dblp_is_paged_and_its_volumes_are_no_papers(mirror, monkeypatch):
    monkeypatch.setattr(dblp, "_PAGE_SIZE", 2)
    volume = dblp_rows("Proceedings", "Eve Ng", kind="Editorship")
    mirror.routes |= sparql(*volume, *dblp_rows("Sheep", "Bo Li 0002", "Al Ray"))
    listing = mirror.read("dblp:kdd/2023")
    assert [(r.title, r.authors, r.venue, r.year, r.doi) for r in cleaned(listing)] == [
        ("Sheep", ("Bo Li", "Al Ray"), "KDD", 2023, "10.1000/sheep")
    ]
    assert (listing.skipped, listing.partial) == ({"not a paper": 1}, False)
    assert "<https://dblp.org/streams/conf/kdd>" in mirror.requests[0].query["query"]


def test_dblp_that_stops_early_or_has_nothing(mirror, monkeypatch):
    monkeypatch.setattr(dblp, "_PAGE_SIZE", 2)
    answer = sparql(*dblp_rows("Sheep", "Bo Li"), *dblp_rows("Kites", "Al Ray", "Eve Ng"))[DBLP]
    mirror.routes[DBLP] = lambda request: Reply(status=400) if mirror.requests[1:] else answer(request)
    listing = mirror.read("dblp:journals/jmlr/jmlr24")
    assert ([record.title for record in listing.records], listing.partial) == (["Sheep"], True)
    assert "<https://dblp.org/db/journals/jmlr/jmlr24>" in mirror.requests[0].query["query"]
    mirror.routes |= sparql()
    with pytest.raises(SourceError, match="lists no papers"):
        mirror.read("dblp:sheep/2023")


@pytest.mark.parametrize(
    ("title", "subtitle", "whole"),
    [
        ("Teapots", ["A Survey"], "Teapots: A Survey"),
        ("Why Teapots?", ["A Survey"], "Why Teapots? A Survey"),
        ("Teapots: A Survey", ["a survey"], "Teapots: A Survey"),
        ("Teapots", [], "Teapots"),
    ],
)
def test_crossrefs_subtitle_joins_its_title(mirror, load, tmp_path, title, subtitle, whole):
    work = {"title": [title], "subtitle": subtitle, "DOI": "10.1000/tea", "author": [{"family": "Chen"}]}
    mirror.routes["/api.crossref.org/works/10.1000/tea"] = {"message": work}
    (tmp_path / "ids.txt").write_text("10.1000/tea\n")
    listings = mirror.read(tmp_path / "ids.txt"), load({"message": work})
    assert [listing.records[0].title for listing in listings] == [whole, whole]


@pytest.mark.parametrize(
    ("collection", "volume", "name"),
    [("P19", "1", "P19-1007"), ("W19", "3", "W19-0307"), ("2022.acl", "long", "2022.acl-long.7")],
)
def test_the_anthologys_newer_form(load, collection, volume, name):
    record = load(ACL.format(collection, volume)).records[0]
    assert (record.url, record.award) == (f"https://aclanthology.org/{name}/", "Best Paper")


def test_openreview_notes_that_are_not_public_are_counted(load):
    notes = [
        note(name, name, "Submission", title=name) | {"readers": readers}
        for name, readers in (
            ("sheep0001", ["everyone"]),
            ("kites0001", ["ICLR.cc/2019/Conference/Reviewers"]),
        )
    ]
    listing = load({"notes": notes})
    assert ([record.title for record in listing.records], listing.skipped) == (
        ["sheep0001"],
        {"not public": 1},
    )


def test_arxiv_is_told_who_asks_and_asked_again_after_406(mirror):
    mirror.routes[ARXIV] = in_turn(Reply(status=406), atom([7], 1))
    assert len(mirror.read("arxiv:2501.00007").records) == 1
    assert mirror.requests[0].headers["User-Agent"].startswith("paperbot/")


def test_a_month_past_the_end_of_paging_is_split_by_dates(mirror, monkeypatch):
    def one_paper_a_day(request):
        first, last = map(int, re.findall(r"202501(\d\d)", request.query["search_query"]))
        days = range(first, last + 1)
        return atom(days[int(request.query["start"]) : 10], len(days))

    monkeypatch.setattr(arxiv, "_MOST_RESULTS", 10)
    mirror.routes[ARXIV] = one_paper_a_day
    listing = mirror.read("arxiv:cs.CL/2025-01")
    assert ([record.title for record in listing.records], listing.partial) == (
        [f"Paper {day}" for day in range(1, 32)],
        False,
    )


def test_a_file_of_links_and_ids_loads_those_papers(mirror, tmp_path):
    work = {
        "title": ["Teapots"],
        "author": [{"given": "Bo", "family": "Chen"}],
        "issued": {"date-parts": [[2020, 4]]},
    }
    mirror.routes |= {
        ARXIV: atom([1, 2], 2),
        "/api.crossref.org/works/10.1000/tea": {"message": work},
        "/raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml/P19.xml": ACL.format("P19", "1"),
        f"{V2}/notes": {"notes": [note("maps00001", "maps00001", "Submission", title="Maps")]},
    }
    (tmp_path / "list.txt").write_text(
        "# To read\nhttps://arxiv.org/pdf/2501.00001v2\n2501.00002\n2501.00002\n\ndoi:10.1000/TEA\n10.1000/gone\n"
        "https://aclanthology.org/P19-1007/\nhttps://openreview.net/forum?id=maps00001\nhttps://example.org/a\n"
    )
    listing = mirror.read(tmp_path / "list.txt")
    records = cleaned(listing)
    assert [record.title for record in records] == ["Paper 1", "Paper 2", "Teapots", "Sheep", "Maps"]
    assert (records[2].authors, records[2].year) == (("Bo Chen",), 2020)
    assert sorted(problem.partition(":")[0] for problem in listing.problems) == ["line 10", "line 7"]
