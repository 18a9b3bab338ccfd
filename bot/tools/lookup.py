"""The tool that says whether the library has a named paper."""

from dataclasses import dataclass
from enum import Enum
from typing import Annotated

from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from bot.search.name_lookup import identify
from bot.search.query import Query
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument
from bot.tools.registry import SHORT_ABSTRACTS, Effect, tool
from bot.tools.visibility import snapshot_of

_NEAR = 3


class Match(Enum):
    EXACT = "exact"
    SEVERAL = "several"
    ABSENT = "absent"


@dataclass(frozen=True)
class PaperLookup:
    match: Match
    papers: Annotated[tuple[Paper, ...], "The paper, or all that go by the name. Empty when it is absent."]
    near: Annotated[
        tuple[Paper, ...], "When it is absent, the nearest papers. None of them is it.", SHORT_ABSTRACTS
    ] = ()


@tool(Effect.READS)
def lookup_paper(
    actor: Actor,
    name: Annotated[
        Query,
        "A title, a method's name or nickname, a link, an arXiv id or a DOI. "
        'An author or a year may follow: "DPO by Rafailov", "Mamba (2023)".',
    ],
) -> PaperLookup:
    """Find one particular paper by its name, or learn that the library lacks it.

    Use this, and not a search, whenever a paper is named: a search always returns something, and many
    papers mention or echo a famous one. `match` is "exact" for one paper, "several" where different papers
    go by the name (ask which is meant, or add an author or a year), and "absent" where the library does not
    have it. Typos and shortened titles are understood. The library may have a paper without knowing its id,
    or a nickname that its abstract doesn't use: if you know the title, give that.
    """
    if not normalize_key(name.topic) and not name.references and not name.filters.authors:
        raise InvalidArgument("Give a paper's title, its method's name, a link, an arXiv id or a DOI.")
    results = identify(snapshot_of(actor), name)
    if not results.confident:
        return PaperLookup(Match.ABSENT, (), tuple(results.papers[:_NEAR]))
    if results.namesakes > 1:
        return PaperLookup(Match.SEVERAL, tuple(results.papers[: results.namesakes]))
    return PaperLookup(Match.EXACT, (results.papers[0],))
