"""An overview as the skeleton of a related-work section, with its BibTeX."""

import re
from collections.abc import Sequence

from bot.answers.overviews import LineOfWork
from bot.chat.reply import File, Placement, Reply, paragraph
from bot.papers.export import MEDIA_TYPES, export
from bot.papers.latex import escape
from bot.search.snippets import takeaway

OUTLINE_FORMATS = {"md": "Markdown outline", "tex": "LaTeX outline"}
_REMINDER = "The sentences are the authors' own. Put them in your words before you publish."
_KEY = re.compile(r"^@\w+\{([^,]+),", re.M)


def outline_reply(title: str, lines: Sequence[LineOfWork], kind: str, name: str) -> Reply:
    papers = [paper for line in lines for paper in line.papers]
    bibliography = "".join(export(papers, "bibtex"))
    keys = dict(zip((paper.id for paper in papers), _KEY.findall(bibliography), strict=True))
    if kind == "tex":
        parts = [f"% {_REMINDER}\n\\section{{{escape(title)}}}"]
        for line in lines:
            cited = (f"``{escape(takeaway(p) or p.label)}''~\\cite{{{keys[p.id]}}}" for p in line.papers)
            parts.append("\n".join([f"\\paragraph{{{escape(line.name)}.}}", *cited]))
    else:
        parts = [f"<!-- {_REMINDER} -->\n# {_as_text(title)}"]
        for line in lines:
            cited = (
                f"- **{_as_text(p.label)}** [@{keys[p.id]}]: “{_as_text(takeaway(p) or '')}”"
                for p in line.papers
            )
            parts.append("\n".join([f"## {_as_text(line.name)}\n", *cited]))
    files = (
        File(f"{name}.{kind}", ("\n\n".join(parts) + "\n").encode(), "text/plain", OUTLINE_FORMATS[kind]),
        File(f"{name}.bib", bibliography.encode(), MEDIA_TYPES["bibtex"], "Its references"),
    )
    return Reply((paragraph(f"An outline of {title}, with its BibTeX."),), files, Placement.PRIVATE)


def _as_text(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>$@#|~&]", r"\\\g<0>", words)
