"""Papers as references: BibTeX or a citation style in the reply, or a file."""

from dataclasses import replace

from bot.chat.context import Context
from bot.chat.exports import export_reply
from bot.chat.paper_references import papers_of
from bot.chat.reply import Paragraph, Reply, code, text
from bot.chat.request import Request
from bot.intents.conversation import Stage
from bot.intents.intent import Cite
from bot.papers.bibliography_entries import bibtex
from bot.papers.citation_styles import CSL_FILES, reference

# More entries than these would not fit a message on every platform.
_MOST_IN_REPLY = 5


def cite(context: Context, request: Request, wanted: Cite) -> Reply:
    papers = papers_of(context.library.snapshot(), request.conversation, wanted.papers)
    if wanted.as_file:
        return export_reply(papers, wanted.style)
    ids = tuple(paper.id for paper in papers)
    conversation = request.conversation.about_several(ids, Stage.CITATION)
    if wanted.style in CSL_FILES:
        entries = [text(reference(paper, wanted.style)) for paper in papers]
    elif wanted.style == "bibtex" and len(papers) <= _MOST_IN_REPLY:
        entries = [text(code(bibtex(paper).strip())) for paper in papers]
    else:
        return replace(export_reply(papers, wanted.style), conversation=conversation)
    blocks = tuple(Paragraph(entry, paper=paper) for entry, paper in zip(entries, papers, strict=True))
    return Reply(blocks, conversation=conversation)
