"""A paper's title and authors, from the lines above its abstract."""

import re

from bot.papers.author_names import PARTICLE
from bot.sources.texts.pdf_lines import PdfLine
from bot.sources.texts.typography import Typography, is_wordy

_INSTITUTION = re.compile(
    r"\b(?:univ\w*|institut\w*|college|school|depart\w*|dept|research|labs?|laborator\w+|academy"
    r"|cent(?:er|re)"
    r"|inc|ltd|corp\w*|group|technolog\w+|sciences?|engineering|computer|intelligence|ai|team|google"
    r"|microsoft"
    r"|facebook|meta|amazon|deepmind|openai|nvidia|usa|uk|china|editors?|abstract|conference|proceedings)\b",
    re.I,
)
_MARKS = re.compile(r"[\d^*∗†‡§¶⋆⋄♮♭♯♠♣♡♢♦♥◇△□✉#]+|\([^)]*\)")
_BETWEEN_NAMES = re.compile(r"[,;&·]| and |^and |\s{2,}")
_MOST_AUTHORS = 100


def title_lines(front: list[PdfLine], typography: Typography) -> list[PdfLine]:
    """The largest words in the upper half of the page, with a subtitle that stands close below."""
    upper = [line for line in front if line.y < line.page_height / 2 and re.search(r"[^\W\d_]{3}", line.text)]
    if not upper:
        return []
    first = max(upper, key=lambda line: round(line.largest))
    if first.largest < 1.1 * typography.size:
        return upper[:1]
    title = [first]
    for line in front[front.index(first) + 1 :]:
        is_close = 0 < line.y - title[-1].y < 1.6 * first.largest
        is_subtitle = line.largest > 0.8 * first.largest and not _names(line) and len(line.cells) == 1
        if not is_close or not (abs(line.largest - first.largest) < 0.3 or is_subtitle):
            break
        title.append(line)
    return title


def title_of(lines: list[PdfLine], typography: Typography) -> str:
    title = ""
    for line in lines:
        if title.endswith("-") and not title.isupper():
            title += line.text
        else:
            title = typography.joined(title, line.text)
    title = title.rstrip("*∗†‡⋆ ")
    return typography.in_mixed_case(title)


def authors_of(lines: list[PdfLine]) -> tuple[str, ...]:
    """From the lines between title and abstract. Affiliations are in another type than the first name."""
    bylines = [line for line in lines if _names(line)]
    if not bylines:
        return ()
    first_word = bylines[0].words[0]
    names = []
    for line in bylines:
        word = line.words[0]
        if word.font == first_word.font and abs(word.size - first_word.size) < 1.5:
            names += _names(line)
    return tuple(dict.fromkeys(names))[:_MOST_AUTHORS]


def abstract_start(front: list[PdfLine]) -> int:
    """Where it has no heading, at the first line of prose."""
    for index, line in enumerate(front):
        if line.text.lower().startswith("abstract"):
            return index
    for index, line in enumerate(front):
        if is_wordy(line) and len(line.words) > 7 and "@" not in line.text:
            return index
    return len(front)


def _names(line: PdfLine) -> list[str]:
    """Empty unless the line is a byline."""
    text = "  ".join(cell for cell in line.cells if "@" not in cell)
    text = _MARKS.sub("  ", text)
    parts = [" ".join(part.split()) for part in _BETWEEN_NAMES.split(text) if part.strip()]
    if not parts or _INSTITUTION.search(parts[0]):
        return []
    names = []
    for name in filter(_is_name, parts):
        if name.isupper():
            name = name.title()
        names.append(name)
    if len(names) <= len(parts) / 2:
        return []
    return names


def _is_name(text: str) -> bool:
    words = text.split()
    if not 2 <= len(words) <= 5 or _INSTITUTION.search(text):
        return False
    return all(word[0].isupper() or PARTICLE.fullmatch(word) or word == "authors" for word in words)
