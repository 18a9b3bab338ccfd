"""An alert: the newly loaded papers that fit what a channel follows."""

from bot.chat.button_ids import button
from bot.chat.cards import count, line, open_menu
from bot.chat.exports import export_menu, export_reply
from bot.chat.reply import Block, Buttons, Reply, bold, note, paragraph
from bot.chat.request import Request
from bot.intents.actions import ExportDigest
from bot.intents.conversation import Conversation, Stage
from bot.tools.actor import Actor
from bot.tools.alerts import Digest, stored_digest

_SHOWN = 8


def digest_post(digest: Digest) -> Reply | None:
    """None if its papers have all left the library again."""
    papers = digest.papers
    if not papers:
        return None
    shown = papers[:_SHOWN]
    blocks: list[Block] = [
        paragraph(bold(f"{count(len(papers), 'new paper')} for what you follow")),
        note(" · ".join(f"{label} ({number:,})" for label, number in digest.counts.items())),
    ]
    for number, paper in enumerate(shown, 1):
        blocks.append(line(number, paper))
    if len(papers) > len(shown):
        blocks.append(note(f"And {len(papers) - len(shown):,} more, which the export holds too."))
    status = Buttons((button("What this channel follows", "dailystatus", digest.delivery_id),))
    blocks += [open_menu(shown), export_menu("dailyexport", digest.delivery_id), status]
    conversation = Conversation().listing(Stage.LIST, (paper.id for paper in shown), None)
    return Reply(tuple(blocks), conversation=conversation)


def export_digest(actor: Actor, _request: Request, intent: ExportDigest) -> Reply:
    digest = stored_digest(actor, intent.delivery)
    return export_reply(digest.papers, intent.format, "new-papers")
