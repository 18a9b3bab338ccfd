"""One line of a page, and what is known of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.sources.pages.markup import plain_text

PARTS = ("title", "authors", "abstract")
SENTENCE_END = re.compile(r"""[.!?…。]["'”’)*]*$""")


@dataclass
class Line:
    number: int
    text: str
    # 0 straight after the line before, 1 after a blank line, 2 after a rule.
    gap: int
    # "#" to "######", "bold", "link", "bullet" or "".
    style: str = ""
    # The field that a label or the wording gives it; "other" for a label of no use; or "links", "times",
    # "section" (a heading such as "Orals") or "edition" (one such as "ICML 2024").
    field: str | None = None
    # Label and address.
    links: Sequence[tuple[str, str]] = ()
    names: int = 0
    is_repeated: bool = False

    @property
    def plain(self) -> str:
        return plain_text(self.text)
