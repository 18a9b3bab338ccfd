"""One made-up paper, as reference managers and databases export it."""

import json

import pytest

from bot.papers.author_names import split_authors, split_glued
from bot.papers.links import doi_of, find_references
from tests.sources.samples import cleaned
from tests.sources.test_tables import table

TITLE = "Counting Sheep at Night"
PAPER = {"title": TITLE, "authors": ("Ada Müller", "Bo Chen"), "venue": "Wool Letters", "year": 2020}


def one_row(cells, **options):
    return table([list(cells), list(cells.values())], **options)


EXPORTS = {
    "OpenAlex CSV": one_row(
        {
            "display_name": TITLE,
            "authorships.raw_author_name": "Ada Müller|Bo Chen",
            "primary_location.source.display_name": "Wool Letters",
            "publication_year": "2020",
            "doi": "https://doi.org/10.1000/x",
        }
    ),
    "Springer": one_row(
        {
            "Item Title": TITLE,
            "Publication Title": "Wool Letters",
            "Item DOI": "10.1000/x",
            "Authors": "Ada MüllerBo Chen",
            "Publication Year": "2020",
        }
    ),
    "EBSCO CSV": one_row(
        {
            "Article Title": TITLE,
            "Author": "Müller, Ada; Chen, Bo",
            "Journal Title": "Wool Letters",
            "Publication Date": "20200403",
            "DOI": "10.1000/x",
        }
    ),
    "Covidence": one_row(
        {
            "Title": TITLE,
            "Authors": "Müller, Ada; Chen, Bo",
            "Published Year": "2020",
            "Journal": "Wool Letters",
            "DOI": "10.1000/x",
            "Covidence #": "#1",
        }
    ),
    "RefWorks text": f"RT Journal Article\nA1 Müller,Ada\nA1 Chen,Bo\nT1 {TITLE}\n"
    "JF Wool Letters\nYR 2020\nDO 10.1000/x\n",
    "EndNote text, title first": f"%T {TITLE}\n%0 Journal Article\n%A Müller, Ada\n%A Chen, Bo\n"
    "%J Wool Letters\n%D 2020\n%R 10.1000/x\n",
    "RIS, type not first": f"TI  - {TITLE}\nTY  - JOUR\nAU  - Müller, Ada\nAU  - Chen, Bo\n"
    "JO  - Wool Letters\nPY  - 2020\nDO  - 10.1000/x\nER  - \n",
    "EndNote XML": "<xml><records><record><contributors><authors><author><style>Müller, Ada</style></author>"
    f"<author>Chen, Bo</author></authors></contributors><titles><title><style>{TITLE}</style></title>"
    "<secondary-title>Wool Letters</secondary-title></titles><dates><year>2020</year></dates>"
    "<electronic-resource-num>10.1000/x</electronic-resource-num></record></records></xml>",
    "PubMed XML": "<PubmedArticleSet><PubmedArticle><MedlineCitation><Article><Journal>"
    "<Title>Wool Letters</Title>"
    f"<JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue></Journal><ArticleTitle>{TITLE}"
    "</ArticleTitle><ELocationID EIdType='doi'>10.1000/x</ELocationID><AuthorList>"
    "<Author><LastName>Müller</LastName><ForeName>Ada</ForeName></Author>"
    "<Author><LastName>Chen</LastName><ForeName>Bo</ForeName></Author>"
    "</AuthorList></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>",
    "EBSCO XML": "<records><rec><header><controlInfo><jinfo><jtl>Wool Letters</jtl></jinfo>"
    f"<pubinfo><dt year='2020'/></pubinfo><artinfo><ui type='doi'>10.1000/x</ui><tig><atl>{TITLE}</atl></tig>"
    "<aug><au>Müller, Ada</au><au>Chen, Bo</au></aug></artinfo></controlInfo></header></rec></records>",
    "DBLP XML": '<?xml version="1.0"?><!DOCTYPE dblp SYSTEM "dblp.dtd"><dblp><article>'
    f"<author>Ada M&uuml;ller</author><author>Bo Chen 0002</author><title>{TITLE}.</title><year>2020</year>"
    "<journal>Wool Letters</journal><ee>https://doi.org/10.1000/x</ee></article></dblp>",
    "Semantic Scholar": json.dumps(
        {
            "data": [
                {
                    "paperId": "0a",
                    "externalIds": {"DOI": "10.1000/x"},
                    "title": TITLE,
                    "venue": "Wool Letters",
                    "year": 2020,
                    "authors": [{"name": "Ada Müller"}, {"name": "Bo Chen"}],
                }
            ]
        }
    ),
    "BibLaTeX": f"@incollection{{a, title={{{TITLE}}}, crossref={{Wool}}, doi={{10.1000/x}},\n"
    " author={family=Müller, given=Ada and family=Chen, given=Bo}}\n"
    "@proceedings{wool, title={Wool Letters}, date={2020-04}}\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_the_paper(load, name, encoding):
    listing = load(EXPORTS[name].encode(encoding))
    [record] = cleaned(listing)
    assert {field: getattr(record, field) for field in PAPER} == PAPER
    assert (record.doi, listing.problems) == ("10.1000/x", [])


def test_endnote_records_without_a_type_stay_apart(load):
    listing = load("%0 Book\n%T Sheep\n%A Bo Chen\n\n%T Kites\n%X They\nfly.\n\n%T Maps\n%0 Book\n")
    assert [(record.title, record.abstract) for record in listing.records] == [
        ("Sheep", None),
        ("Kites", "They fly."),
        ("Maps", None),
    ]


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        (r"Chen, Bo and \v{Z}agar, Simon and \"Oz, Can", ("Bo Chen", "Simon Žagar", "Can Öz")),
        ("García Pérez, Ana María", ("Ana María García Pérez",)),
        (
            "Ada Müller, Bo Chen, Dana Okafor and Fay Nakamura",
            ("Ada Müller", "Bo Chen", "Dana Okafor", "Fay Nakamura"),
        ),
        ("Ada Müller, Bo Chen and Dana Okafor", ("Ada Müller", "Bo Chen", "Dana Okafor")),
        ("family=Dijk, given=Carl, prefix=van, useprefix=true", ("Carl van Dijk",)),
    ],
)
def test_bibtex_names(load, written, authors):
    assert cleaned(load(f"@misc{{a, title={{Sheep}}, author={{{written}}}}}"))[0].authors == authors


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Müller AI, Chen BO.", ["AI Müller", "BO Chen"]),
        ("van Dijk C.", ["C van Dijk"]),
        ("Chen B, Müller A M", ["B Chen", "A M Müller"]),
        ("Bo LI, Ada MA", ["Bo LI", "Ada MA"]),
        ("Müller, Ada, Bo Chen, Dana Okafor", ["Ada Müller", "Bo Chen", "Dana Okafor"]),
        ("Min Du, Bo Li", ["Min Du", "Bo Li"]),
    ],
)
def test_lists_of_names(written, names):
    assert split_authors(written) == names


def test_glued_names_are_parted_only_between_people():
    assert split_glued("YuanYuan LiIan McKayÉmile Roux") == ["YuanYuan Li", "Ian McKay", "Émile Roux"]


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("hep-th/9901234", "arxiv:hep-th/9901234"),
        ("see math.GT/0309136v2.", "arxiv:math/0309136"),
        ("abs/2101.00001", "arxiv:2101.00001"),
        ("CoRR abs/cs/0101001", "arxiv:cs/0101001"),
        ("arXiv.2101.00001", "arxiv:2101.00001"),
        (r"10.1000/a\_b", "doi:10.1000/a_b"),
        (r"https://doi.org/10.1000/a{\_}b", "doi:10.1000/a_b"),
        ("10.1000%2Fa", "doi:10.1000/a"),
    ],
)
def test_an_id_is_found_however_it_is_written(typed, key):
    assert find_references(typed) == [key]


def test_a_doi_may_have_more_after_it():
    assert doi_of("10.1000/X [doi]") == doi_of("https://doi.org/10.1000/X  LK - a") == "10.1000/x"
