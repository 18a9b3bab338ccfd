"""An alert: the newly loaded papers that fit what a channel follows."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from bot.chat.button_ids import button
from bot.chat.cards import count, line, open_menu
from bot.chat.context import Context
from bot.chat.exports import export_menu, export_reply
from bot.chat.reply import Block, Buttons, Reply, bold, note, paragraph
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import ExportDigest
from bot.intents.conversation import Conversation, Stage
from bot.papers.record import Paper
from bot.store.tables.posts_and_lists import Delivery
from bot.subscriptions.subscriptions import last_deliveries

News = Mapping[str, Sequence[str]]

_SHOWN = 8


def digest_post(context: Context, delivery_id: str, news: News) -> Reply | None:
    """None if its papers have all left the library again."""
    papers = _papers(context, news)
    if not papers:
        return None
    shown = papers[:_SHOWN]
    blocks: list[Block] = [
        paragraph(bold(f"{count(len(papers), 'new paper')} for what you follow")),
        note(" · ".join(f"{topics} ({len(ids):,})" for topics, ids in news.items())),
        *(line(number, paper) for number, paper in enumerate(shown, 1)),
    ]
    if len(papers) > len(shown):
        blocks.append(note(f"And {len(papers) - len(shown):,} more, which the export holds too."))
    status = Buttons((button("What this channel follows", "dailystatus", delivery_id),))
    blocks += [open_menu(shown), export_menu("dailyexport", delivery_id), status]
    return Reply(tuple(blocks), conversation=Conversation().listing(Stage.LIST, (p.id for p in shown), None))


def export_digest(context: Context, request: Request, wanted: ExportDigest) -> Reply:
    with context.database.read() as session:
        found = last_deliveries(session, request.channel, Delivery.id == wanted.delivery)
    if not found or not found[0].news:
        raise PaperbotError("I have no record of that alert here.")
    return export_reply(_papers(context, found[0].news), wanted.format, "new-papers")


def _papers(context: Context, news: News) -> list[Paper]:
    """The follows take turns, so that a broad one doesn't crowd out the others."""
    ids = [paper_id for turn in zip_longest(*news.values()) for paper_id in turn if paper_id]
    found = context.library.papers(ids)
    return list({found[i].id: found[i] for i in ids if i in found}.values())
