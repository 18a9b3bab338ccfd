"""What a search asks for, and which papers a subscription or an alert is about."""

from dataclasses import dataclass, field
from enum import Enum

from bot.search.filters import Filters
from bot.stored_values import stored

LIKE_PREFIX = "like: "


class Order(Enum):
    NEWEST = "newest first"
    OLDEST = "oldest first"
    BEST = "awards and orals first"


@stored("query", "text topic filters references order described")
@dataclass(frozen=True)
class Query:
    # What was typed.
    text: str
    # The same without filters, links and openings such as "papers on". Empty if nothing else is left.
    topic: str
    filters: Filters = field(default_factory=Filters)
    # See bot.papers.links.
    references: tuple[str, ...] = ()
    order: Order | None = None
    # The topic tells what a paper says or does, and so is not its title.
    described: bool = False


@stored("topics", "names filters like caption")
@dataclass(frozen=True)
class Topics:
    """Papers that pass the filters, and are on any of these topics or like one paper. Empty for all."""

    names: tuple[str, ...] = ()
    filters: Filters = field(default_factory=Filters)
    # The id of the paper that they are to be like. It is empty if that paper is gone.
    like: str | None = None
    # What to call them, such as the words that were typed. It is only shown, and never parsed.
    caption: str = ""

    @classmethod
    def like_paper(cls, paper_id: str, title: str, filters: Filters | None = None) -> "Topics":
        caption = f"{LIKE_PREFIX}{title}"
        if not filters:
            return cls(like=paper_id, caption=caption)
        return cls(filters=filters, like=paper_id, caption=f"{caption} ({filters.describe()})")

    @classmethod
    def by_author(cls, name: str) -> "Topics":
        return cls(filters=Filters(authors=(name,)), caption=f'author:"{name}"')

    @property
    def label(self) -> str:
        return self.caption or self.describe()

    def selects_as(self, other: "Topics") -> bool:
        """Whether the two mean the same papers, or have the same label."""
        if self.label.lower() == other.label.lower():
            return True
        same_names = set(map(str.lower, self.names)) == set(map(str.lower, other.names))
        return same_names and self.filters == other.filters and self.like == other.like

    def describe(self) -> str:
        """As in "diffusion, protein design (ICML 2024 · orals)"."""
        names = ", ".join(self.names)
        if names and self.filters:
            return f"{names} ({self.filters.describe()})"
        return names or self.filters.describe()
