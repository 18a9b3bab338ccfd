"""A citation as blocks: its words with the answer in bold, and where they stand."""

from bot.answers.answer import Citation, Place
from bot.chat.reply import Block, Paragraph, Span, Text, bold, note, text


def quotation(citation: Citation) -> list[Block]:
    spans: list[Span | str] = []
    if citation.caption:
        spans.append(Span(f"{citation.caption}\n", italic=True))
    if citation.heads:
        spans.append(f"{citation.heads}\n")
    blocks: list[Block] = [Paragraph(text(*spans, *marked(citation)), "quote")]
    if citation.place:
        blocks.append(note(*_place(citation.place)))
    return blocks


def marked(citation: Citation) -> Text:
    quote = citation.quote or ""
    start, end = citation.highlight or (0, 0)
    if end <= start:
        return text(quote[:start], quote[end:])
    return text(quote[:start], bold(quote[start:end]), quote[end:])


def page_of(place: Place | None) -> Text:
    """To follow a sentence: " (p. 4)"."""
    if place and place.page:
        return text(" (", Span(f"p. {place.page}", url=place.url), ")")
    if place and place.section:
        return text(" (", Span(place.section, url=place.url), ")")
    return ()


def _place(place: Place) -> Text:
    if not place.page:
        return text(place.section or "Full text")
    page = Span(f"page {place.page}", url=place.url)
    if not place.section:
        return text(page)
    return text(place.section, ", ", page)
