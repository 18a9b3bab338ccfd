"""What the links beside a paper lead to."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin

from bot.papers import links
from bot.sources import decisions
from bot.sources.pages.line import PageLine

_BUTTON = re.compile(
    r"(?i)\W*(?:(?:download|view|full|official|source|pytorch) )?"
    r"(?:pdf|code|paper|arxiv|abs|bib\w*|open ?review|doi|"
    r"link|github|slides?|video|poster|project|website|homepage|page|demo|supp\w*|talk|data(?:set)?|blog|"
    r"preprint|html|other|model|artifact)(?:[ -]\w+)?\W*|\[[^\]]{1,25}\]"
)
_AROUND_BUTTONS = " [(|,•·/\\–—-"
# Such as a date.
_MOST_AFTER_BUTTONS = 25


def without_buttons(line: PageLine) -> PageLine:
    """Moves links such as "[pdf]" from either end of its text to its `links`."""
    text = line.text
    start, end = _between_buttons(line)
    if start == 0 and end == len(text):
        return line
    buttons = [mark for mark in line.marks if mark.address and not start <= mark.start < end]
    kept = text[start:end].rstrip(_AROUND_BUTTONS)
    end = start + len(kept)
    if start > 0:
        start = end - len(kept.lstrip(" ])|,•·:\\"))
    rest = line.part(start, end)
    rest.links = [(text[mark.start : mark.end], mark.address) for mark in buttons]
    if not re.search(r"\w", rest.text):
        rest.text = text
        rest.field = "links"
    return rest


def _between_buttons(line: PageLine) -> tuple[int, int]:
    text = line.text
    buttons = [mark for mark in line.marks if mark.address and _BUTTON.fullmatch(text[mark.start : mark.end])]
    start = 0
    for button in buttons:
        if not re.search(r"\w", text[start : button.start]):
            start = button.end
    end = len(text)
    for button in reversed(buttons):
        is_bracketed = text.startswith("[", button.start)
        is_in_sentence = re.search(r"\b[a-z]+ $", text[: button.start]) and not is_bracketed
        letters_after = re.sub(r"\W", "", text[button.end : end])
        if button.start >= start and not is_in_sentence and len(letters_after) < _MOST_AFTER_BUTTONS:
            end = button.start
    return start, end


def link_fields(anchors: Iterable[tuple[str, str]], base_url: str | None) -> dict[str, str]:
    """From each link's label and address. The first of a kind wins."""
    fields: dict[str, str] = {}
    for label, address in anchors:
        if "review" in label.lower() and decisions.track_in(label):
            fields.setdefault("track", label)
        field = _field(label.lower(), address)
        link = _absolute(address, base_url)
        if field and link:
            fields.setdefault(field, link)
            if links.arxiv_id_of(link):
                fields.setdefault("arxiv_id", link)
    return fields


def is_paper_link(address: str) -> bool:
    return not links.link_key(address).startswith("url:")


def _field(label: str, address: str) -> str | None:
    if re.search("supp|slide|video|bib|project", label):
        return None
    if re.search("code|github", label) or links.repository_link(address):
        return "code"
    if "pdf" in label or address.lower().endswith(".pdf"):
        return "pdf"
    if is_paper_link(address) or not label or re.search("paper|abs|arxiv|review|doi|link|url|http", label):
        return "url"
    return None


def _absolute(address: str, base_url: str | None) -> str | None:
    if not address or address.startswith("#"):
        return None
    if not base_url:
        return address
    try:
        return urljoin(base_url, address)
    except ValueError:
        return None
