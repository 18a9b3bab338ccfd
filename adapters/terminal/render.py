"""A Reply as styled text."""

from rich.style import Style
from rich.text import Text

from adapters.printable import printable
from bot.chat import reply
from bot.chat.reply import Block, Buttons, Card, Menu, Paragraph, Reply, SideBySide, Span

_CHOICES_SPELT_OUT = 4


def render(answer: Reply, *, hyperlinks: bool) -> Text:
    """Without hyperlinks, a card spells out its addresses."""
    shown = Text()
    previous: Block | None = None
    for block in answer.blocks:
        if previous:
            shown.append(_separator(previous, block))
        shown.append_text(_block(block, hyperlinks))
        previous = block
    return shown


def _separator(previous: Block, block: Block) -> str:
    follows_controls = isinstance(previous, Buttons | Menu)
    if follows_controls and isinstance(block, Buttons | Menu):
        return " "
    if follows_controls or isinstance(block, Card):
        return "\n\n"
    return "\n"


def _block(block: Block, hyperlinks: bool) -> Text:
    match block:
        case Paragraph(style="quote"):
            return Text("> ") + _spans(block.spans)
        case Paragraph(style="note"):
            return _spans(block.spans, "dim")
        case Paragraph():
            return _spans(block.spans)
        case SideBySide():
            return _spans(block.stacked.spans)
        case Card():
            return Text("\n").join(line for line in _card(block, hyperlinks) if line)
        case Buttons():
            return Text(printable(" ".join(f"[{button.label}]" for button in block.buttons)), "cyan")
        case Menu():
            return Text(printable(_menu(block)), "cyan")


def _card(card: Card, hyperlinks: bool) -> list[Text]:
    title = Span(card.title, bold=True, url=card.url)
    lines = [_spans((title,)), _spans(reply.text(card.byline))]
    if card.quote:
        lines.append(Text("> ") + _spans(card.quote))
    lines.append(_spans(reply.text(card.note), "dim"))
    if hyperlinks:
        lines.append(_spans(card.links))
    else:
        lines.append(_spans(reply.text(card.url or "")))
        lines.append(_spans(tuple(_with_address(span) for span in card.links)))
    return lines


def _with_address(span: Span) -> Span:
    if not span.url:
        return span
    return Span(f"{span.text}: {span.url}")


def _menu(menu: Menu) -> str:
    labels = [choice.label for choice in menu.choices]
    numbers = [label.split(".")[0] for label in labels]
    if all(map(str.isdecimal, numbers)):
        if numbers[0] == numbers[-1]:
            return f"[{menu.placeholder}: {numbers[0]}]"
        return f"[{menu.placeholder}: {numbers[0]}–{numbers[-1]}]"
    if len(labels) <= _CHOICES_SPELT_OUT:
        return " ".join(f"[{label}]" for label in labels)
    return f"[{menu.placeholder}: {labels[0]}, …]"


def _spans(spans: reply.Text, base: str = "") -> Text:
    shown = Text(style=base)
    for span in spans:
        color = None
        link = None
        if span.url:
            color = "blue"
            link = printable(span.url)
        elif span.code:
            color = "magenta"
        shown.append(printable(span.text), Style(bold=span.bold, italic=span.italic, color=color, link=link))
    return shown
