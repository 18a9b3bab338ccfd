"""A record as it should read in chat."""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import ftfy

from bot.papers import latex, links, punctuation
from bot.papers.author_names import is_nobody
from bot.papers.placeholders import is_placeholder
from bot.papers.record import Record
from bot.papers.sentences import OPENING_WORD, split_sentences

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_ENTITY = re.compile(r"&(?<!\\&)(?:amp;)*(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8}\d?);")
_BLOCK_TAG = re.compile(
    r"</?(?:br|p|div|li|ul|ol|jats:(?:p|sec|title))(?: [^<>]*=[^<>]*| ?/)?>", re.IGNORECASE
)
_INLINE_TAG = re.compile(
    r"<(i|b|u|em|strong|span|tt|code|sub|sup|inf|scp|font|italic|bold|"
    r"a|jats:\w+)( [^<>]*)?>(.{0,1000}?)</\1>",
    re.IGNORECASE,
)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,200})\] ?\((?:(https?://[^\s()]+)|#)\)")
_EMPHASIS = re.compile(r"(?<![\w*^\\{])\*(?=[^\W_])([^*$]{1,150}?)(?<=[\w.)?])\*(?![\w*])")
_STRONG = re.compile(r"(\*{2,3})(?=[^\s*])([^*]{1,300}?)(?<=\S)\1")
_LINK = re.compile(r"https?://(?:\\text[a-z]+\{\}|\\~\{\}|\{\\?[_~$]\}|\\[_%&#~$]|[^\s<>\"{}\\$`])+")
_GLUED = re.compile(r"[.?!](?=[A-Z])(?<=[^\s.A-Z].)|\.(?=[A-Z][a-z])(?<=[A-Z]{2}\.)")
_GLUED_COMMA = re.compile(r",(?<=[a-z]{4},)(?=[a-z]{2})")
_EMPTY_LINK = re.compile(r"\\(?:url|href)\s*(?:\{\s*\})+|\[\]\((?:\)|$)")
_DANGLING = re.compile(
    r"\b(?:available|released|found|accessible|code|page|website)(?: (?:at|on|in|from|via):?|:) ?\.?$", re.I
)
_COPYRIGHT = re.compile(r"(?<=[.)]) (?:Copyright )?(?:©|\([Cc]\)) ?(?:19|20)\d\d\b.{0,120}$")
_LINK_PLACEHOLDER = "\x03"
_LOST_LINK = "\x04"


def clean(record: Record) -> Record:
    abstract = ""
    if record.abstract and not is_placeholder(record.abstract):
        abstract = _clean_abstract(record.abstract, record.markdown)
    names = [clean_text(name, record.markdown) for name in record.authors]
    cleaned = replace(
        record,
        title=clean_text(record.title or "", record.markdown) or None,
        authors=_distinct(name for name in names if not is_nobody(name)),
        abstract=abstract or None,
        keywords=_distinct(map(clean_text, record.keywords)),
        topics=_distinct(map(clean_text, record.topics)),
        code=_code_link(record.code) or links.repository_link(abstract),
        markdown=False,
    )
    return _with_clean_links_and_ids(cleaned)


def _with_clean_links_and_ids(record: Record) -> Record:
    """A missing id is taken from the links, and a missing link from the ids."""
    url = links.web_link(record.url)
    pdf = links.web_link(record.pdf)
    doi = links.doi_of(record.doi or "")
    addresses = [pdf, url]
    if record.doi:
        addresses.append(f"doi.org/{doi}")
    linked_ids = {}
    for address in filter(None, addresses):
        kind, _, identifier = links.link_key(address).partition(":")
        linked_ids[kind] = identifier
    arxiv_id = links.arxiv_id_of(record.arxiv_id or "") or linked_ids.get("arxiv")
    openreview_id = links.openreview_id_of(record.openreview_id or "") or linked_ids.get("openreview")
    doi = doi or linked_ids.get("doi")
    known_url, known_pdf = _links_from_ids(arxiv_id, openreview_id, doi, linked_ids.get("acl"))
    return replace(
        record,
        url=url or known_url,
        pdf=pdf or known_pdf,
        arxiv_id=arxiv_id,
        doi=doi,
        openreview_id=openreview_id,
    )


def _code_link(written: str | None) -> str | None:
    link = links.web_link(links.trim_link(written or ""))
    names_no_repository = link and re.fullmatch(r"https?://(?:www\.)?git(?:hub|lab)\.com/?", link)
    if names_no_repository:
        return None
    return link


def _links_from_ids(
    arxiv_id: str | None, openreview_id: str | None, doi: str | None, acl_id: str | None
) -> tuple[str | None, str | None]:
    if acl_id:
        return f"https://aclanthology.org/{acl_id}/", f"https://aclanthology.org/{acl_id}.pdf"
    if openreview_id:
        return (
            f"https://openreview.net/forum?id={openreview_id}",
            f"https://openreview.net/pdf?id={openreview_id}",
        )
    if arxiv_id:
        return f"https://arxiv.org/abs/{arxiv_id}", f"https://arxiv.org/pdf/{arxiv_id}"
    if doi:
        return links.web_link(f"https://doi.org/{doi}"), None
    return None, None


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for text in filter(None, texts):
        first.setdefault(text.casefold(), text)
    return tuple(first.values())


def _clean_abstract(text: str, markdown: bool) -> str:
    if "\\" in text or "[](" in text:
        text = _EMPTY_LINK.sub(_LOST_LINK, text)
    parts = [clean_text(part, markdown, prose=True) for part in text.split(_LOST_LINK)]
    text = _LOST_LINK.join(parts)
    if len(parts) > 1 or _DANGLING.search(text, max(0, len(text) - 25)):
        text = _without_dangling_links(text)
    if "©" in text or "(C) " in text or "(c) " in text:
        text = _COPYRIGHT.sub("", text)
    if " , " in text:
        text = re.sub(r"(?<=[\w)]) , ", ", ", text)
    return re.sub(r"^(?:Abstract|ABSTRACT)(?:[:.—] ?| (?=[A-Z]\w* [a-z]))", "", text)


def _without_dangling_links(text: str) -> str:
    """Drops "Code is available at ." where the link was left out."""
    sentences = split_sentences(text)
    kept = [sentence for sentence in sentences if not _is_about_lost_link(sentence)]
    text = " ".join(kept or sentences)
    text = re.sub(f"{_LOST_LINK}(?=\\w)", " ", text)
    return text.replace(_LOST_LINK, "").strip()


def _is_about_lost_link(sentence: str) -> bool:
    if len(sentence) > 160 or "://" in sentence:
        return False
    if _LOST_LINK in sentence:
        return True
    return sentence.endswith((" .", ":.", " at", ":")) and bool(_DANGLING.search(sentence))


def clean_text(text: str, markdown: bool = False, prose: bool = False) -> str:
    """One line of plain Unicode. In prose, sentences that were glued together are parted."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(re.sub("(amp;)+(?=.)", "", entity[0])), text)
    if not text.isascii():
        text = ftfy.fix_encoding(text)
    if not text.isprintable() or "  " in text:
        text = " ".join(_INVISIBLE.sub("", text).split())
    if not text.isascii():
        text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        text = unicodedata.normalize("NFC", text)
    if markdown:
        text = _without_markdown_escapes(text)
    text = _without_markup(text)
    addresses: list[str] = []
    if "://" in text:
        text = _LINK.sub(lambda link: _set_aside(link[0], addresses), text)
    text = punctuation.before_latex(text)
    if "\\" in text or "$" in text or "{" in text:
        text = " ".join(latex.to_unicode(text).split())
        if markdown:
            text = re.sub(
                rf"(?<![A-Za-z])\$(?!\d)|\$(?!\w)|(?<=\() |(?<=[^\s{_LINK_PLACEHOLDER}]) (?=[.,;)](?: |$))",
                "",
                text,
            )
    if "*" in text:
        text = _EMPHASIS.sub(r"\1", _STRONG.sub(r"\2", text))
    text = punctuation.typeset(text)
    if prose:
        text = _GLUED_COMMA.sub(", ", _GLUED.sub(_part_sentences, text))
    if addresses:
        text = re.sub(
            f"{_LINK_PLACEHOLDER}(\\d+){_LINK_PLACEHOLDER}", lambda slot: addresses[int(slot[1])], text
        )
    return text.strip()


def _set_aside(written: str, addresses: list[str]) -> str:
    """Keeps a link's "~", "_" and dots from being read as LaTeX or as the end of a sentence."""
    link = written
    if not written.endswith("{}"):
        link = links.trim_link(written)
    for dot in re.finditer(r"\.(?=[A-Z]\w*$)", link):
        if OPENING_WORD.fullmatch(link, dot.end()):
            link = link[: dot.start()]
    plain = re.sub(
        r"\\[a-z]+\{\}|\\~\{\}|\{\\?[_~$]\}", lambda mark: latex.to_unicode(mark[0]).replace(" ", "~"), link
    )
    plain = re.sub(r"\\(?=[_%&#~$])", "", plain)
    if plain not in addresses:
        addresses.append(plain)
    after_link = written[len(link) :]
    return f"{_LINK_PLACEHOLDER}{addresses.index(plain)}{_LINK_PLACEHOLDER}{after_link}"


def _part_sentences(stop: re.Match[str]) -> str:
    text = stop.string
    end = stop.end()
    # "torch.Tensor" and "Amazon.Com/x" are names; "tasks.Our results" is two sentences.
    is_sentence = OPENING_WORD.match(text, end) or re.match(r"[A-Z][\w-]+,? \w", text[end : end + 40])
    is_name = re.search(r"(?:\b(?:torch|nn|tf|np|Ph|ASP)|[/@]\S*\w\.\w+)$", text[max(0, end - 30) : end - 1])
    if is_sentence and not is_name:
        return f"{stop[0]} "
    return stop[0]


def _without_markdown_escapes(text: str) -> str:
    if "\\" in text:
        text = re.sub(r"\$\\\$([^$]{1,20})\\\$([\w-]{1,30})\$", r"$\1$\2", text)
        text = re.sub(r"\\\{(\\text[a-z]*\{[^{}]*\}|(?<=_\{\\\{)\\[a-z]+)\\\}", r"{\1}", text)
        text = re.sub(r"\\+([$_*()\[\]#+.!<>-])", r"\1", text)
        text = re.sub(r"\\\\(?=[A-Za-z%{}])", r"\\", text)
    if "$" not in text:
        return text
    # Such pages double the dollar signs, and pad each formula with spaces.
    text = re.sub(r"\$\$+", "$", text)
    return re.sub(r"(?:(\() )?(\$[^$]{1,600}\$)(?: (?=-\w|[.,;:)]))?", r"\1\2", text)


def _without_markup(text: str) -> str:
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", text)
        for _ in range(3):
            text = _INLINE_TAG.sub(_inner_text, text)
        text = " ".join(re.sub(r"<(https?://[^\s<>]+)>", r"\1", text).split())
    if "](" in text or "] (" in text:
        text = _MARKDOWN_LINK.sub(lambda link: latex.labelled_link(link[2] or "", link[1]), text)
    return text


def _inner_text(element: re.Match[str]) -> str:
    tag, attributes, content = element.groups(default="")
    tag = tag.lower()
    if tag == "sup":
        return f"\\textsuperscript{{{content}}}"
    if tag in ("sub", "inf"):
        return f"\\textsubscript{{{content}}}"
    link = links.URL.search(attributes)
    if tag == "a" and link:
        return latex.labelled_link(links.trim_link(link[0]), content)
    return content
