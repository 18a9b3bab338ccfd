"""The ACL Anthology's XML."""

from typing import Any

from bot.sources import decisions
from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.venues import is_known, parse_venue, year_in

_SITE = "https://aclanthology.org"


def read(document: Document, collector: Collector) -> str | None:
    root = document.xml
    if root is None or root.tag not in ("collection", "volume") or root.find(".//paper") is None:
        return None
    for _ in root.iter("frontmatter", "talk"):
        collector.skip(decisions.NOT_A_PAPER)
    for volume in root.iter("volume"):
        venue, year = _venue(volume, root.get("id", ""))
        for paper in volume.iter("paper"):
            if paper.find("retracted") is not None or paper.find("removed") is not None:
                collector.skip("withdrawn")
                continue
            code = paper.find("pwccode")
            collector.add(
                f"line {paper.sourceline}",
                title=_text(paper.find("title")),
                authors=[_name(author) for author in paper.findall("author")],
                abstract=_text(paper.find("abstract")),
                venue=venue,
                year=year_in(_text(paper.find("year"))) or year,
                award="; ".join(award.get("name") or _text(award) for award in paper.findall("award")),
                url=_link(paper, volume, root.get("id", "")),
                doi=_text(paper.find("doi")),
                code=None if code is None else code.get("url"),
            )
    return "ACL Anthology XML"


def _link(paper: Any, volume: Any, collection: str) -> str:
    """Older files have the id in <url>. Newer ones mark a hosted paper with <pdf>, and others with <url>."""
    written = next((_text(url) for url in paper.findall("url") if not url.get("type")), "")
    is_link = "://" in written
    if is_link and paper.find("pdf") is None:
        return written
    anthology_id = written
    if is_link or not written:
        anthology_id = _anthology_id(collection, volume.get("id", ""), paper.get("id", ""))
    if not anthology_id:
        return ""
    return f"{_SITE}/{anthology_id}/"


def _anthology_id(collection: str, volume: str, paper: str) -> str:
    if not (collection and volume and paper):
        return ""
    if "." in collection:
        return f"{collection}-{volume}.{paper}"
    if not (volume.isdecimal() and paper.isdecimal()):
        return ""
    # Before 2020, volume and paper share four digits. Collections with many volumes give each two.
    if collection.startswith("W") or collection == "C69" or (collection == "D19" and int(volume) >= 5):
        return f"{collection}-{int(volume):02}{int(paper):02}"
    return f"{collection}-{volume}{int(paper):03}"


def _venue(volume: Any, collection: str) -> tuple[str | None, int | None]:
    title_venue, title_year = parse_venue(_text(volume.find("meta/booktitle")))
    year = year_in(_text(volume.find("meta/year"))) or year_in(collection) or title_year
    slug = _venue_slug(volume, collection)
    slug_venue, _ = parse_venue(slug)
    if is_known(slug_venue):
        return slug_venue, year
    if is_known(title_venue) or not slug:
        return title_venue, year
    return slug.upper(), year


def _venue_slug(volume: Any, collection: str) -> str:
    """Every workshop has the slug "ws" too."""
    slugs = list(map(_text, volume.findall("meta/venue")))
    slugs.append(collection.partition(".")[2])
    for slug in slugs:
        if slug not in ("", "ws"):
            return slug
    return ""


def _name(author: Any) -> str:
    return f"{_text(author.find('first'))} {_text(author.find('last'))}".strip() or (author.text or "")


def _text(element: Any) -> str:
    if element is None:
        return ""
    text: str = element.text or ""
    for child in element:
        if child.tag == "tex-math":
            text += f"${_text(child)}$"
        elif child.tag == "par":
            text += " "
        else:
            text += _text(child)
        text += child.tail or ""
    if element.tag == "fixed-case":
        return text
    return text.strip()
