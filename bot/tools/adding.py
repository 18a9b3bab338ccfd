"""Adds papers by link, title or PDF, for the audience of the place where that is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import MinLen

from bot.answers.answer import count
from bot.papers.archives import NAMES, can_add
from bot.papers.links import find_references
from bot.papers.record import Paper
from bot.tasks.kinds import AddByTitle, AddReferences, AddUpload, Attachment, TaskOutcome
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument, NotAllowed
from bot.tools.registry import Effect, tool
from bot.tools.sharing import Audience, audience_of
from bot.tools.slow_work import outcomes_of
from bot.tools.visibility import snapshot_of

_MOST_AT_ONCE = 50
_LINK_CHARACTERS = 120


@dataclass(frozen=True)
class Additions:
    papers: Annotated[tuple[Paper, ...], "Those asked for that the library has now, new or not."]
    new: Annotated[int, "How many of them it lacked before."] = 0
    failures: Annotated[tuple[str, ...], "Why each of the others could not be added."] = ()
    audience: Annotated[Audience | None, "Who sees what was added. Null if there was nothing to add."] = None


@tool(Effect.SETS, fetches=True)
def add_papers(
    actor: Actor, links: Annotated[Sequence[str], "Links, arXiv ids or DOIs, one for each paper.", MinLen(1)]
) -> Additions:
    """Add papers that the library lacks, so that they can be searched, read, cited and saved.

    They are fetched from arXiv, OpenReview, PMLR, the ACL Anthology, NeurIPS, ICLR or CVF, or by their DOI.
    That takes a while. An added paper is not shown to everyone: `audience` says who sees it. Papers that
    the library has already are returned as they are. This does not save them to the reading list.
    """
    references = []
    for link in links:
        addable = [reference for reference in find_references(link) if can_add(reference)]
        if not addable:
            raise InvalidArgument(
                f"I can't add “{link[:_LINK_CHARACTERS]}”. Give a DOI, an arXiv id, or a link on {NAMES}."
            )
        references += addable
    return add_references(actor, references)


def add_references(actor: Actor, references: Sequence[str]) -> Additions:
    """`references` are keys of bot.papers.links that `can_add` accepts."""
    references = tuple(dict.fromkeys(references))
    snapshot = snapshot_of(actor)
    rows = []
    for reference in references:
        matches = snapshot.catalogue.names.by_reference(reference)
        if len(matches):
            rows.append(int(matches[0]))
    lacking = len(references) - len(rows)
    papers = tuple(snapshot.papers(dict.fromkeys(rows)))
    # The task needs its owner, which may cost a call to the platform.
    if not lacking and not actor.finished:
        return Additions(papers)

    owner = actor.owner_of_additions
    task = AddReferences(
        actor.channel, actor.person, references, owner=owner, parent_channel=actor.parent_channel
    )
    if not lacking and task.key not in actor.finished:
        return Additions(papers)
    _require_fetching(actor)
    if len(references) > _MOST_AT_ONCE:
        raise InvalidArgument(f"That is {len(references)} links, and I add up to {_MOST_AT_ONCE} at once.")
    [outcome] = outcomes_of(actor, [task], f"Looking up {count(lacking)}…")
    return Additions(papers, outcome.new, _failures(outcome, "that"), audience_of(actor, owner))


def add_files(actor: Actor, files: Sequence[Attachment]) -> Additions:
    owner = actor.owner_of_additions
    tasks = [
        AddUpload(actor.channel, actor.person, file, owner=owner, parent_channel=actor.parent_channel)
        for file in files
    ]
    status = f"Reading {count(len(files), 'file')}…"
    if len(files) == 1:
        status = f"Reading {files[0].name}…"
    ids: list[str] = []
    failures: list[str] = []
    new = 0
    for file, outcome in zip(files, outcomes_of(actor, tasks, status), strict=True):
        ids += outcome.papers
        failures += _failures(outcome, file.name)
        new += outcome.new
    return Additions(_still_there(actor, ids), new, tuple(failures), audience_of(actor, owner))


def add_from_arxiv(actor: Actor, title: str) -> Additions:
    _require_fetching(actor)
    owner = actor.owner_of_additions
    task = AddByTitle(actor.channel, actor.person, title, owner=owner, parent_channel=actor.parent_channel)
    [outcome] = outcomes_of(actor, [task], "Looking on arXiv…")
    papers = _still_there(actor, outcome.papers)
    return Additions(papers, outcome.new, _failures(outcome, "that"), audience_of(actor, owner))


def _require_fetching(actor: Actor) -> None:
    if not actor.backend.fetches:
        raise NotAllowed("Whoever runs this bot has turned fetching off.")


def _still_there(actor: Actor, ids: Sequence[str]) -> tuple[Paper, ...]:
    papers = {}
    for paper in snapshot_of(actor).by_id(ids).values():
        papers[paper.id] = paper
    return tuple(papers.values())


def _failures(outcome: TaskOutcome, name: str) -> tuple[str, ...]:
    if outcome.problem:
        return (f"I couldn't add {name}: {outcome.problem}.",)
    return outcome.notes
