"""A private paper goes to a channel only when whoever added it says so."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.audience import with_button
from bot.chat.button_ids import button
from bot.chat.context import Context
from bot.chat.paper_references import papers_of
from bot.chat.reply import Buttons, Card, Placement, Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.chat.store.offer_store import offer
from bot.errors import PaperbotError
from bot.intents.actions import GivePapers, Nominate
from bot.intents.conversation import Stage
from bot.intents.intent import ById, Count, LookUp, Overview, Remark, Share, Show, SmallTalk, TopAuthors
from bot.papers.record import Paper
from bot.search.aliases import names_of
from bot.store.added_papers import added_rows, share
from bot.store.tables.library import AddedPaper
from bot.store.texts import Origin, stored_texts


def audience_of(request: Request, owner: str) -> str:
    if owner == request.person.owner:
        return "you"
    if owner != request.channel.workspace_owner:
        return "this channel"
    return f"this {request.conventions.workspace_noun}"


def ask_before_giving(context: Context, request: Request, wanted: Share | Nominate) -> Reply | None:
    """None if the channel sees these papers already. `context` is as the channel sees it."""
    if request.channel.direct or request.viewer.person is None:
        return None
    own = context.of(replace(context.actor, is_alone=True))
    try:
        wanted, papers = _by_ids(own, request, wanted)
    except PaperbotError:
        # The handler says what is wrong.
        return None
    rows = [row for paper in papers for row in _private_rows(context, own, request, paper, wanted)]
    if not rows:
        return None
    _require_own(request, rows)
    owner = request.owner_of_additions
    audience = audience_of(request, owner)
    verb = "is" if len(rows) == 1 else "are"
    question = paragraph(
        bold(f"{_titles(rows)} {verb} private. Share with {audience}?"),
        f" Everyone in {audience} can then search and quote the text.",
    )
    key = offer(context, request, [GivePapers(tuple(row.id for row in rows), owner), wanted])
    keep = conversation_store.keep(context, request, [SmallTalk(Remark.NEVER_MIND)])
    buttons = (button(f"Share with {audience}", "confirm", key), button("Keep private", "try", keep))
    return Reply(
        (question, Buttons(buttons)),
        placement=Placement.PRIVATE,
        conversation=request.conversation.then(Stage.QUESTION, pending=key),
    )


def give(context: Context, request: Request, wanted: GivePapers) -> Reply:
    owner = wanted.owner or request.owner_of_additions
    with context.database.write() as session:
        rows = added_rows(session, wanted.ids)
        if len(rows) < len(wanted.ids):
            raise PaperbotError("That paper is no longer in the library.")
        _require_own(request, rows)
        for row in rows:
            share(session, row, owner, request.channel)
    return say("Shared ", bold(_titles(rows)), f" with {audience_of(request, owner)}.")


def offering_to_share_again(context: Context, request: Request, reply: Reply) -> Reply:
    """Under the private card of a file that its workspace could see before an upgrade."""
    card = next((block for block in reply.blocks if isinstance(block, Card)), None)
    if request.channel.direct or not card or not card.paper:
        return reply
    snapshot = context.library.snapshot()
    if card.paper.id not in {*snapshot.added, *snapshot.added_aliases.values()}:
        return reply
    with context.database.read() as session:
        rows = added_rows(session, names_of(snapshot, card.paper.id))
    withdrawn = [row for row in rows if row.is_withdrawn and row.owner == request.person.owner]
    if not withdrawn:
        return reply
    why = note("Your file is private now, as I did not record whether you sent it in a private channel.")
    again = button("Share here again", "shareagain", withdrawn[-1].id)
    return replace(reply, blocks=(*with_button(reply.blocks, again), why))


def _by_ids(own: Context, request: Request, wanted: Share | Nominate) -> tuple[Share | Nominate, list[Paper]]:
    """The same request, in no need of its conversation, and the papers that it would show."""
    snapshot = own.library.snapshot()
    if isinstance(wanted, Nominate):
        papers = papers_of(snapshot, request.conversation, wanted.papers)
        return replace(wanted, papers=tuple(ById(paper.id) for paper in papers)), papers
    if isinstance(wanted.of, Show):
        papers = papers_of(snapshot, request.conversation, wanted.of.papers)
        return replace(wanted, of=Show(tuple(ById(paper.id) for paper in papers))), papers
    return wanted, list(snapshot.by_id(wanted.written_from).values())


def _private_rows(
    context: Context, own: Context, request: Request, paper: Paper, wanted: Share | Nominate
) -> list[AddedPaper]:
    """Those that the channel would need, and does not see."""
    names = names_of(own.library.snapshot(), paper.id)
    seen = context.library.papers(list(names))
    unseen = [name for name in names if name not in seen]
    with context.database.read() as session:
        if paper.id in seen:
            # The channel has the paper, but an answer may have quoted a private file of it.
            texts = stored_texts(session, unseen) if _quotes_texts(wanted) else []
            unseen = [text.paper_id for text in texts if text.origin == Origin.UPLOADED]
        rows = added_rows(session, unseen)
    # Their own copy will do, though they may have saved a colleague's too.
    return [row for row in rows if _is_own(request, row)] or rows


def _quotes_texts(wanted: Share | Nominate) -> bool:
    if isinstance(wanted, Nominate):
        return False
    return not isinstance(wanted.of, Show | LookUp | Count | TopAuthors | Overview)


def _require_own(request: Request, rows: Sequence[AddedPaper]) -> None:
    if not all(_is_own(request, row) for row in rows):
        raise PaperbotError("That paper is private, and only whoever added it can share it here.")


def _is_own(request: Request, row: AddedPaper) -> bool:
    person = request.person
    return (row.platform, row.person) == (person.platform, person.id) and person.workspace in (
        "",
        row.workspace,
    )


def _titles(rows: Sequence[AddedPaper]) -> str:
    labels = dict.fromkeys(Paper.from_json(row.data).label for row in rows)
    return ", ".join(f"“{label}”" for label in labels)
