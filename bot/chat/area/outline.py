"""An overview as the skeleton of a related-work section, with its BibTeX."""

import re
from collections.abc import Sequence

from bot.chat.reply import File, Placement, Reply, paragraph
from bot.papers.export import MEDIA_TYPES, export
from bot.papers.latex import escape
from bot.papers.record import Paper
from bot.search.snippets import takeaway
from bot.tools.topics import TopicTheme

OUTLINE_FORMATS = {"md": "Markdown outline", "tex": "LaTeX outline"}
_REMINDER = "The sentences are the authors' own. Put them in your words before you publish."
_KEY = re.compile(r"^@\w+\{([^,]+),", re.M)


def outline_reply(title: str, themes: Sequence[TopicTheme], kind: str, name: str) -> Reply:
    papers: list[Paper] = []
    for theme in themes:
        papers += theme.papers
    bibliography = "".join(export(papers, "bibtex"))
    keys = dict(zip([paper.id for paper in papers], _KEY.findall(bibliography), strict=True))
    lines = _latex(title, themes, keys) if kind == "tex" else _markdown(title, themes, keys)
    files = (
        File(f"{name}.{kind}", ("\n".join(lines) + "\n").encode(), "text/plain", OUTLINE_FORMATS[kind]),
        File(f"{name}.bib", bibliography.encode(), MEDIA_TYPES["bibtex"], "Its references"),
    )
    return Reply((paragraph(f"An outline of {title}, with its BibTeX."),), files, Placement.PRIVATE)


def _latex(title: str, themes: Sequence[TopicTheme], keys: dict[str, str]) -> list[str]:
    lines = [f"% {_REMINDER}", f"\\section{{{escape(title)}}}"]
    for theme in themes:
        lines += ["", f"\\paragraph{{{escape(theme.name)}.}}"]
        for paper in theme.papers:
            lines.append(f"``{escape(takeaway(paper) or paper.label)}''~\\cite{{{keys[paper.id]}}}")
    return lines


def _markdown(title: str, themes: Sequence[TopicTheme], keys: dict[str, str]) -> list[str]:
    lines = [f"<!-- {_REMINDER} -->", f"# {_as_text(title)}"]
    for theme in themes:
        lines += ["", f"## {_as_text(theme.name)}", ""]
        for paper in theme.papers:
            quote = _as_text(takeaway(paper) or "")
            lines.append(f"- **{_as_text(paper.label)}** [@{keys[paper.id]}]: “{quote}”")
    return lines


def _as_text(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>$@#|~&]", r"\\\g<0>", words)
