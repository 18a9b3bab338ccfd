"""Tells a paper's own repository from those of the tools that it uses."""

import re
from collections.abc import Sequence

from bot.papers.full_text import Block, BlockKind, FullText
from bot.papers.links import repository_link
from bot.papers.normalization import normalize_key
from bot.papers.sentences import split_sentences

_OWN = re.compile(
    r"\b(?:our|the|source|^\W*\d?)\s*(?:\w+ ){0,3}(?:code(?:base)?s?|implementation|data ?sets?"
    r"|models|scripts)\b"
    r".{0,90}\b(?:available|released?|found|open.?sourced?|public)|\bwe (?:\w+ ){0,2}(?:release"
    r"|open.?source|publish)"
    r"|^\W*\d?\s*(?:code|project page)\b",
    re.I,
)
_BORROWED = re.compile(
    r"\b(?:(?<!code )we (?:\w+ )?(?:use|adopt|follow)|using|their|based on|provided by|official)", re.I
)
_SHORTEST_NAME = 4


def own_repository(text: FullText, byline: str = "", targets: Sequence[str] = ()) -> str | None:
    """`targets` are the addresses of its links, which are surer than the printed ones."""
    printed = _printed(text, byline)
    if not printed:
        return None
    # A footnote's number may cling to it.
    key = normalize_key(printed).rstrip("0123456789")
    for target in targets:
        link = repository_link(target)
        if link and normalize_key(link).startswith(key):
            return link
    return printed


def _printed(text: FullText, byline: str) -> str | None:
    link = repository_link(byline) or repository_link(text.abstract)
    if link:
        return link
    short_title = text.title.partition(":")[0]
    names = set(map(normalize_key, [short_title, *text.authors]))
    for block in text.blocks():
        if block.kind is BlockKind.TABLE or not repository_link(block.text):
            continue
        for sentence in split_sentences(block.text):
            link = repository_link(sentence)
            if not link:
                continue
            is_claimed = _OWN.search(sentence) and not _BORROWED.search(sentence)
            if is_claimed or _is_named_after(link, names) or _is_bare_front_page_note(block):
                return link
    return None


def _is_named_after(link: str, names: set[str]) -> bool:
    owner_and_repository = link.split("/")[3:5]
    return any(len(part) >= _SHORTEST_NAME and normalize_key(part) in names for part in owner_and_repository)


def _is_bare_front_page_note(block: Block) -> bool:
    return block.page == 1 and block.kind is BlockKind.FOOTNOTE and len(block.text.split()) < 3
