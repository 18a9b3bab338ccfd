"""Papers as references: BibTeX or a citation style in the reply, or a file."""

from dataclasses import replace

from bot.chat.exports import export_reply
from bot.chat.paper_references import papers_of
from bot.chat.reply import Paragraph, Reply, code, text
from bot.chat.request import Request
from bot.intents.conversation import Stage
from bot.intents.intent import Cite
from bot.papers.citation_styles import CSL_FILES
from bot.tools.actor import Actor
from bot.tools.papers import cite_papers

# More entries than these would not fit a message on every platform.
_MOST_IN_REPLY = 5


def cite(actor: Actor, request: Request, intent: Cite) -> Reply:
    papers = papers_of(actor, request.conversation, intent.papers)
    if intent.as_file:
        return export_reply(papers, intent.style)
    ids = [paper.id for paper in papers]
    conversation = request.conversation.about_several(ids, Stage.CITATION)
    is_short_bibtex = intent.style == "bibtex" and len(papers) <= _MOST_IN_REPLY
    if not is_short_bibtex and intent.style not in CSL_FILES:
        return replace(export_reply(papers, intent.style), conversation=conversation)
    blocks = []
    for paper, entry in zip(papers, cite_papers(actor, ids, intent.style).entries, strict=True):
        blocks.append(Paragraph(text(code(entry) if is_short_bibtex else entry), paper=paper))
    return Reply(tuple(blocks), conversation=conversation)
