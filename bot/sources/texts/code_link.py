"""Tells a paper's own repository from those of the tools that it uses."""

import re
from collections.abc import Sequence

from bot.papers.full_text import BlockKind, FullText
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
    key = normalize_key(printed or "").rstrip("0123456789")
    exact = (link for link in map(repository_link, targets) if link and normalize_key(link).startswith(key))
    return printed and next(exact, printed)


def _printed(text: FullText, byline: str) -> str | None:
    if link := repository_link(byline) or repository_link(text.abstract):
        return link
    names = {normalize_key(text.title.partition(":")[0])} | {normalize_key(name) for name in text.authors}
    for block in text.blocks():
        if block.kind is not BlockKind.TABLE and repository_link(block.text):
            for sentence in split_sentences(block.text):
                link = repository_link(sentence)
                parts = {
                    normalize_key(part)
                    for part in (link or "").split("/")[3:5]
                    if len(part) >= _SHORTEST_NAME
                }
                is_bare_note = (
                    block.page == 1 and block.kind is BlockKind.FOOTNOTE and len(block.text.split()) < 3
                )
                if link and (
                    parts & names
                    or is_bare_note
                    or (_OWN.search(sentence) and not _BORROWED.search(sentence))
                ):
                    return link
    return None
