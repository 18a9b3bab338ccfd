"""Asks before a private paper is shown in a channel, and gives it to the channel on a yes."""

from dataclasses import replace

from bot.chat.audience import with_button
from bot.chat.button_ids import button
from bot.chat.paper_references import papers_of
from bot.chat.reply import Buttons, Card, Placement, Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.chat.store.offer_store import offer
from bot.errors import PaperbotError
from bot.intents.actions import GivePapers, Nominate
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import ById, Count, LookUp, Overview, Remark, Share, Show, SmallTalk, TopAuthors
from bot.tools.actor import Actor
from bot.tools.sharing import Audience, Gift, gift_needed, give_papers, withdrawn_file


def audience_name(request: Request, audience: Audience | None) -> str:
    if audience is Audience.PERSON:
        return "you"
    if audience is Audience.WORKSPACE:
        return f"this {request.conventions.workspace_noun}"
    return "this channel"


def ask_before_giving(actor: Actor, request: Request, intent: Share | Nominate) -> Reply | None:
    """None if the channel sees these papers already. `actor` is as the channel sees it."""
    if request.channel.direct or not request.is_answered_privately:
        return None
    asker = replace(actor, is_alone=True)
    try:
        intent, ids = _by_ids(asker, request.conversation, intent)
    except PaperbotError:
        # The handler says what is wrong.
        return None
    gift = gift_needed(asker, ids, quotes_texts=_quotes_texts(intent))
    if gift is None:
        return None

    audience = audience_name(request, gift.audience)
    verb = "is" if len(gift.ids) == 1 else "are"
    question = paragraph(
        bold(f"{_titles(gift)} {verb} private. Share with {audience}?"),
        f" Everyone in {audience} can then search and quote the text.",
    )
    share_key = offer(actor, request, [GivePapers(gift.ids, gift.owner), intent])
    keep_key = conversation_store.keep(actor, request, [SmallTalk(Remark.NEVER_MIND)])
    buttons = (
        button(f"Share with {audience}", "confirm", share_key),
        button("Keep private", "try", keep_key),
    )
    return Reply(
        (question, Buttons(buttons)),
        placement=Placement.PRIVATE,
        conversation=request.conversation.then(Stage.QUESTION, pending=share_key),
    )


def give(actor: Actor, request: Request, intent: GivePapers) -> Reply:
    gift = give_papers(actor, intent.ids, intent.owner)
    return say("Shared ", bold(_titles(gift)), f" with {audience_name(request, gift.audience)}.")


def offering_to_share_again(actor: Actor, request: Request, reply: Reply) -> Reply:
    """Under the private card of a file that its workspace could see before an upgrade."""
    cards = [block for block in reply.blocks if isinstance(block, Card)]
    if request.channel.direct or not cards or not cards[0].paper:
        return reply
    file_id = withdrawn_file(actor, cards[0].paper.id)
    if file_id is None:
        return reply
    why = note("Your file is private now, as I did not record whether you sent it in a private channel.")
    again = button("Share here again", "shareagain", file_id)
    return replace(reply, blocks=(*with_button(reply.blocks, again), why))


def _by_ids(
    asker: Actor, conversation: Conversation, intent: Share | Nominate
) -> tuple[Share | Nominate, list[str]]:
    """The same intent, in no need of its conversation, and the ids of the papers that it would show."""
    if isinstance(intent, Nominate):
        ids = [paper.id for paper in papers_of(asker, conversation, intent.papers)]
        return replace(intent, papers=tuple(map(ById, ids))), ids
    if isinstance(intent.of, Show):
        ids = [paper.id for paper in papers_of(asker, conversation, intent.of.papers)]
        return replace(intent, of=Show(tuple(map(ById, ids)))), ids
    return intent, list(intent.written_from)


def _quotes_texts(intent: Share | Nominate) -> bool:
    if isinstance(intent, Nominate):
        return False
    return not isinstance(intent.of, Show | LookUp | Count | TopAuthors | Overview)


def _titles(gift: Gift) -> str:
    return ", ".join(f"“{title}”" for title in gift.titles)
