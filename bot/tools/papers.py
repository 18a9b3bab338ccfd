"""Papers by their ids, and their references."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len

from bot.papers.bibliography_entries import bibtex, citation_key
from bot.papers.citation_styles import CSL_FILES, reference
from bot.papers.export import EXTENSIONS, export
from bot.papers.record import Paper
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument
from bot.tools.registry import CHAT_ONLY, WHOLE_ABSTRACTS, Effect, tool
from bot.tools.visibility import papers_with_ids, snapshot_of

PaperIds = Annotated[Sequence[str], "The papers' ids, as other tools gave them.", Len(1, 50)]


@dataclass(frozen=True)
class PaperList:
    papers: Annotated[tuple[Paper, ...], WHOLE_ABSTRACTS]


@dataclass(frozen=True)
class References:
    style: str
    text: Annotated[str, "All the entries, ready to paste or to save as a file."]
    incomplete: Annotated[tuple[str, ...], "The ids of papers whose records lack authors or a year."]
    # For a citation style or BibTeX, one for each paper.
    entries: Annotated[tuple[str, ...], CHAT_ONLY]


@tool(Effect.READS)
def get_papers(actor: Actor, ids: PaperIds) -> PaperList:
    """Get papers' whole records: title, authors, abstract, venue, track, award, session and links."""
    return PaperList(tuple(papers_with_ids(snapshot_of(actor, ids), ids)))


@tool(Effect.READS)
def cite_papers(
    actor: Actor,
    ids: PaperIds,
    style: Annotated[
        str, "bibtex, ris, csv, apa, mla, chicago, harvard, ieee, acm, acl, ama, nature or vancouver."
    ] = "bibtex",
) -> References:
    """Write references from the library's records. Use this rather than writing BibTeX yourself."""
    papers = papers_with_ids(snapshot_of(actor, ids), ids)
    incomplete = tuple(paper.id for paper in papers if not paper.authors or not paper.year)
    style = style.lower()
    if style in CSL_FILES:
        entries = tuple(reference(paper, style) for paper in papers)
        return References(style, "\n".join(entries), incomplete, entries)
    if style not in EXTENSIONS:
        raise InvalidArgument(f"There is no such style. Use one of {', '.join([*EXTENSIONS, *CSL_FILES])}.")
    # An export gives namesakes' keys a number, and has the abstracts too.
    if style == "bibtex" and len({citation_key(paper) for paper in papers}) == len(papers):
        entries = tuple(bibtex(paper).strip() for paper in papers)
        return References(style, "\n\n".join(entries), incomplete, entries)
    pieces = tuple(export(papers, style))
    return References(style, "".join(pieces), incomplete, tuple(piece.strip() for piece in pieces))


def every_paper(actor: Actor) -> list[Paper]:
    snapshot = snapshot_of(actor)
    return snapshot.papers(range(len(snapshot.catalogue)))


def known_papers(actor: Actor, ids: Sequence[str]) -> list[Paper]:
    """In order, without those that are gone or are not this actor's to see."""
    found = snapshot_of(actor, ids).by_id(ids)
    return [found[paper_id] for paper_id in ids if paper_id in found]


def linked_papers(actor: Actor, references: Sequence[str]) -> dict[str, list[Paper]]:
    """The library's papers for each link or id, as `bot.papers.links` spells them."""
    snapshot = snapshot_of(actor)
    return {key: snapshot.papers(snapshot.catalogue.names.by_reference(key)) for key in references}


def was_added_in_chat(actor: Actor, paper_id: str) -> bool:
    snapshot = snapshot_of(actor, [paper_id])
    return paper_id in snapshot.added or paper_id in snapshot.added_aliases.values()
