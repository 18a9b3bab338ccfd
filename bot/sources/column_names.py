"""Which column or key holds which field."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from bot.sources.listing import SourceError

# Each field's usual names, best first, in lower case and without punctuation.
_USUAL_NAMES = {
    "title": "title papertitle articletitle documenttitle itemtitle submissiontitle primarytitle "
    "titleprimary titles ti papername titel titre título titulo titolo 标题 题目 论文标题 name paper "
    "displayname",
    "authors": "authorfullnames authors author authornames authorsandaffiliations authorsandaffil "
    "authorsaffiliations authorname authorlist authorslist paperauthors speakersauthors authorstring "
    "authorsprimary primaryauthors authorshipsauthordisplayname authorshipsrawauthorname authorships "
    "contributors af au creators creator autoren autor auteurs autores 作者 speakers",
    "abstract": "abstract abstracts abstractnote abstracttext paperabstract ab abs zusammenfassung "
    "résumé resumen 摘要 abstractinvertedindex summary description text",
    "venue": "venue conference conferencename conf booktitle journal journalname journaltitle "
    "publicationtitle periodicalfull titlesecondary secondarytitle primarylocationsourcedisplayname "
    "hostvenuedisplayname sourcetitle containertitle journalbook publicationvenue proceedings so "
    "conferencetitle publication venueid sourceurl",
    "year": "year publicationyear publishedyear pubyear conferenceyear py jahr année año 年份 issued "
    "publicationdate date published publishedat publisheddate",
    "track": "track presentation presentationtype kind type eventtype papertype sessiontype "
    "acceptancetype format category itemtype documenttype",
    "status": "decision status finaldecision paperstatus acceptance recommendation accepted isaccepted",
    "award": "award awards prize",
    "url": "paperurl paperlink forumurl forumlink abstracturl absurl virtualsiteurl url link site "
    "primarylocationlandingpageurl links ee articleurl entryid href webpage 链接",
    "pdf": "pdf pdfurl pdflink pdfpath paperpdfurl paperpdf urlpdf linkpdf openaccesspdf "
    "primarylocationpdfurl bestoalocationpdfurl",
    "code": "code codeurl codelink github githuburl githubrepo repo repository software",
    "arxiv_id": "arxivid arxiv arxivurl arxivlink eprint",
    "doi": "doi di itemdoi doilink doiurl",
    "openreview_id": "openreviewid openreview openreviewurl openreviewlink forum forumid",
    "keywords": "keywords keyword authorkeywords manualtags tags de 关键词",
    "topics": "topics topic primaryarea area subjectareas primarysubjectarea subjects categories",
    "session": "session sessions sessionname",
    "room": "room roomname",
    "starts": "starttime",
    "ends": "endtime",
    "position": "posterposition",
}
FIELDS = tuple(_USUAL_NAMES)
# Tables of anything have these, so they do not show that a table is about papers.
VAGUE_NAMES = frozenset(
    {"name", "paper", "displayname", "summary", "description", "text", "speakers", "creator", "creators"}
)

# A field's columns, best first.
Columns = dict[str, list[str]]


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    """ "Author(s)", "AUTHORS" and "content.authors.value" are all "authors"."""
    return re.sub(r"^content\.|\.value$|[\W_]+", "", column.strip().lower())


@lru_cache(maxsize=4096)
def field_named(column: str) -> str | None:
    name = plain_name(column)
    for field, usual_names in _USUAL_NAMES.items():
        if name in usual_names.split():
            return field
    return None


def match_columns(names: Iterable[str], chosen: Mapping[str, str]) -> Columns:
    """By their usual names, except for the fields that --map has chosen."""
    names = list(names)
    mapped = {mapped_field(field): _mapped_column(column, names) for field, column in chosen.items()}
    columns = _by_usual_names([name for name in names if name not in mapped.values()])
    # An empty abstract is not to be filled from some other text, nor an empty title from a name.
    for field in ("title", "abstract"):
        specific = [name for name in columns[field] if plain_name(name) not in VAGUE_NAMES]
        columns[field] = specific or columns[field][:1]
    columns["each_author"] = [name for name in names if re.fullmatch(r"author\d+(?:name)?", plain_name(name))]
    for field, column in mapped.items():
        columns[field] = [column]
    return {field: found for field, found in columns.items() if found}


def _by_usual_names(names: list[str]) -> Columns:
    by_plain_name: dict[str, list[str]] = {}
    for name in names:
        by_plain_name.setdefault(plain_name(name), []).append(name)
    columns: Columns = {}
    for field, usual_names in _USUAL_NAMES.items():
        columns[field] = []
        for usual_name in usual_names.split():
            columns[field] += by_plain_name.get(usual_name, [])
    return columns


def mapped_field(written: str) -> str:
    if written in FIELDS:
        return written
    field = field_named(written)
    if not field:
        raise SourceError(f"--map knows no field {written!r}. The fields are {', '.join(FIELDS)}.")
    return field


def _mapped_column(written: str, names: list[str]) -> str:
    if written in names:
        return written
    for name in names:
        if plain_name(name) == plain_name(written):
            return name
    if written.isdecimal() and 1 <= int(written) <= len(names):
        return names[int(written) - 1]
    raise SourceError(f"--map names the column {written!r}, but the columns are {listed(names)}.")


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:30]) for name in names]
    if len(shown) > 15:
        shown = [*shown[:15], "…"]
    return ", ".join(shown)
