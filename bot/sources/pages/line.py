"""One line of a page, and what is known of it."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

PARTS = ("title", "authors", "abstract")
SENTENCE_END = re.compile(r"""[.!?…。]["'”’)*]*$""")


class Mark(NamedTuple):
    """A stretch of a line that is bold ("b"), italic ("i"), a link ("a") or of some class."""

    start: int
    end: int
    style: str
    address: str = ""


@dataclass
class PageLine:
    number: int
    text: str
    # 0 straight after the line before, 1 in a new paragraph, 2 after a rule or at the start of an entry.
    gap: int
    marks: list[Mark] = field(default_factory=list)
    # The block elements around it, outermost first. Copied text has none.
    path: tuple[Any, ...] = ()
    # Equal for lines that stand alike in the tree, and so are mostly the same part of different papers.
    slot: str = ""
    # Its level as a heading, or 0.
    heading: int = 0
    # Label and address of the links that were taken out of its text.
    links: list[tuple[str, str]] = field(default_factory=list)
    names: int = 0
    is_repeated: bool = False
    # It is a piece of a line that held title and authors.
    is_cut: bool = False
    # The field that a label or the wording gives it; "other" for a label of no use; or "links", "times",
    # "section" (a heading such as "Orals") or "edition" (one such as "ICML 2024").
    field: str | None = None

    @property
    def style(self) -> str:
        """What marks it whole."""
        slack = len(self.text) // 10
        whole = {mark.style for mark in self.marks if mark.end - mark.start >= len(self.text) - slack - 1}
        return " ".join(sorted(whole))

    @property
    def anchors(self) -> list[tuple[str, str]]:
        return [(self.text[mark.start : mark.end], mark.address) for mark in self.marks if mark.address]

    def part(self, start: int, end: int | None = None, strip: str = " ") -> "PageLine":
        text = self.text[start:end]
        start += len(text) - len(text.lstrip(strip))
        text = text.strip(strip)
        end = start + len(text)
        marks = [
            mark._replace(start=max(mark.start, start) - start, end=min(mark.end, end) - start)
            for mark in self.marks
            if mark.start < end and mark.end > start
        ]
        return replace(self, text=text, marks=marks)
