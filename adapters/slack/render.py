"""A Reply as Block Kit, within every limit of Slack's."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from adapters.slack.api import Json
from adapters.slack.markup import (
    cleaned,
    escaped,
    label,
    marked_length,
    rich_length,
    rich_text,
    suits_mrkdwn,
    text_object,
)
from adapters.truncation import cut, cut_spans, split_spans, utf16_length
from bot.chat.reply import (
    Block,
    Button,
    Buttons,
    Card,
    Form,
    Menu,
    Paragraph,
    Reply,
    SideBySide,
    Span,
    Text,
    plain,
    text,
)

FORM_FIELD = "answer"

_MAX_BLOCKS = 50
_MAX_SECTION = 3000
_MAX_FIELD = 2000
# Undocumented: chat.postMessage answers msg_blocks_too_long from about 12,000 characters in all.
_MAX_MESSAGE = 11_000
_MAX_ELEMENTS = 25
_MAX_OPTIONS = 100
_MAX_LABEL = 75
_MAX_SUMMARY = 300
_MAX_TITLE = 2000
_MAX_BYLINE = 900


@dataclass(frozen=True)
class Rendered:
    text: str
    blocks: list[Json]
    # False if some of the reply had to be left out.
    whole: bool

    @property
    def message(self) -> Json:
        """The fields that every way of sending a message shares."""
        return {
            "text": self.text,
            "blocks": self.blocks,
            "mrkdwn": False,
            "parse": "none",
            "unfurl_links": False,
            "unfurl_media": False,
        }


def render(reply: Reply, *, is_preview: bool = False) -> Rendered:
    """Slack refuses a link's preview that holds rich text."""
    parts = [_block(block, is_preview) for block in reply.blocks]
    blocks = list(chain.from_iterable(parts))
    whole = _fits(blocks)
    if not whole:
        blocks = _shortened(parts)
    summary = cut(plain(cleaned(text(reply.summary))), _MAX_SUMMARY) or "paperbot"
    return Rendered(escaped(summary), blocks or [_section(text(summary))], whole)


def as_plain_text(reply: Reply) -> str:
    """All the words of a reply, for one that is too long for a message."""
    lines = []
    for block in reply.blocks:
        if isinstance(block, Paragraph):
            lines.append(plain(block.spans))
        elif isinstance(block, SideBySide):
            lines.append(plain(block.stacked.spans))
        elif isinstance(block, Card):
            lines += [block.title, block.byline, plain(block.quote), block.note, block.url or ""]
    return "\n\n".join(filter(None, lines)) + "\n"


def modal(form: Form, private_metadata: str) -> Json:
    field: Json = {"type": "plain_text_input", "action_id": FORM_FIELD}
    if form.placeholder:
        field["placeholder"] = _plain_text(form.placeholder, 150)
    return {
        "type": "modal",
        "callback_id": form.id,
        "private_metadata": private_metadata,
        "title": _plain_text(form.title, 24),
        "submit": _plain_text("Send", 24),
        "close": _plain_text("Cancel", 24),
        "blocks": [
            {
                "type": "input",
                "block_id": FORM_FIELD,
                "label": _plain_text(form.label, 2000),
                "element": field,
            }
        ],
    }


def _block(block: Block, is_preview: bool) -> list[Json]:
    match block:
        case Paragraph():
            return _paragraph(block, is_preview)
        case Card():
            return _card(block, is_preview)
        case SideBySide():
            return _columns(block) or _paragraph(block.stacked, is_preview)
        case Buttons(buttons):
            return _button_rows(buttons)
        case Menu():
            if not block.choices:
                return []
            return [_actions([_menu(block)])]


def _button_rows(buttons: tuple[Button, ...]) -> list[Json]:
    elements = [_button(button) for button in _distinct(buttons)]
    rows = []
    for start in range(0, len(elements), _MAX_ELEMENTS):
        rows.append(_actions(elements[start : start + _MAX_ELEMENTS]))
    return rows


def _paragraph(paragraph: Paragraph, is_preview: bool) -> list[Json]:
    spans = cleaned(paragraph.spans)
    is_note = paragraph.style == "note"
    quoted = paragraph.style == "quote"
    if is_preview or (is_note and suits_mrkdwn(spans)):
        pieces = split_spans(spans, _MAX_SECTION, partial(marked_length, quoted=quoted))
        if is_note:
            return [_context(piece) for piece in pieces]
        # Slack would fold all but the first lines behind "see more".
        return [_section(piece, quoted) | {"expand": True} for piece in pieces]
    return [
        _rich_text_block(rich_text(piece, quoted)) for piece in split_spans(spans, _MAX_SECTION, rich_length)
    ]


def _card(card: Card, is_preview: bool) -> list[Json]:
    title = Span(" ".join(card.title.split()), bold=True, url=card.url)
    heading = cut_spans(cleaned((title,)), _MAX_TITLE, rich_length)
    byline = cut(card.byline.strip(), _MAX_BYLINE)
    blocks = _paragraph(Paragraph(text(*heading, f"\n{byline}")), is_preview)
    blocks += _paragraph(Paragraph(card.quote, "quote"), is_preview)
    if len(blocks) == 2 and not is_preview and _size(blocks) <= _MAX_SECTION:
        header, quotation = blocks
        blocks = [_rich_text_block(header["elements"] + quotation["elements"])]
    separator = " · " if card.note and card.links else ""
    return blocks + _paragraph(Paragraph(text(*card.links, separator, card.note), "note"), is_preview)


def _columns(block: SideBySide) -> list[Json]:
    """Empty unless there are two papers, and their text can go without rich text."""
    heading = cleaned(text(Span(block.heading, bold=True)))
    columns = []
    for name, cell in zip(block.names, block.cells, strict=True):
        column = cleaned(text(Span(name, italic=True), "\n", *cell))
        columns.append(cut_spans(column, _MAX_FIELD, marked_length))
    if len(columns) != 2 or not all(map(suits_mrkdwn, [heading, *columns])):
        return []
    return [_section(heading) | {"fields": [text_object(column) for column in columns]}]


def _shortened(parts: list[list[Json]]) -> list[Json]:
    """Drop text from the end of the longest parts, so that short parts and the controls all survive."""
    notice = _context(text("… Cut to fit Slack."))

    def within(room: int) -> list[Json]:
        blocks = []
        for part in parts:
            blocks += _start_of(part, room)
        return [*blocks, notice]

    def is_too_long(room: int) -> bool:
        return not _fits(within(room))

    # The most room that each part can have.
    room = bisect_right(range(_MAX_MESSAGE), False, key=is_too_long) - 1
    if room >= _MAX_SECTION:
        return within(room)
    # There are many parts rather than a few long ones: keep the controls, and the text that comes first.
    blocks = list(chain.from_iterable(parts))
    while not _fits([*blocks, notice]):
        text_indexes = [index for index, block in enumerate(blocks) if block["type"] != "actions"]
        if len(text_indexes) > 1:
            del blocks[text_indexes[-1]]
        else:
            blocks.pop()
    return [*blocks, notice]


def _start_of(part: list[Json], room: int) -> list[Json]:
    kept = []
    for block in part:
        if block["type"] != "actions":
            room -= _size(block)
            if room < 0:
                break
        kept.append(block)
    return kept


def _fits(blocks: list[Json]) -> bool:
    return len(blocks) <= _MAX_BLOCKS and _size(blocks) <= _MAX_MESSAGE


def _size(node: Any) -> int:
    """The length of all text that shows, and of its links' addresses."""
    if isinstance(node, list):
        return sum(map(_size, node))
    if not isinstance(node, dict):
        return 0
    if isinstance(node.get("text"), str):
        return utf16_length(node["text"]) + len(node.get("url", ""))
    return _size(list(node.values()))


def _rich_text_block(elements: list[Json]) -> Json:
    return {"type": "rich_text", "elements": elements}


def _section(spans: Text, quoted: bool = False) -> Json:
    return {"type": "section", "text": text_object(spans, quoted)}


def _context(spans: Text) -> Json:
    return {"type": "context", "elements": [text_object(spans)]}


def _actions(elements: list[Json]) -> Json:
    return {"type": "actions", "elements": elements}


def _button(button: Button) -> Json:
    label_text = _plain_text(button.label, _MAX_LABEL)
    element = {"type": "button", "text": label_text, "action_id": button.id, "value": button.id}
    if button.primary:
        element["style"] = "primary"
    return element


def _menu(menu: Menu) -> Json:
    return {
        "type": "static_select",
        "action_id": "menu",
        "placeholder": _plain_text(menu.placeholder, 150),
        "options": [
            {"text": _plain_text(choice.label, _MAX_LABEL), "value": choice.id}
            for choice in _distinct(menu.choices)[:_MAX_OPTIONS]
        ],
    }


def _distinct(buttons: tuple[Button, ...]) -> list[Button]:
    return list({button.id: button for button in buttons}.values())


def _plain_text(words: str, limit: int) -> Json:
    return {"type": "plain_text", "text": label(words, limit)}
