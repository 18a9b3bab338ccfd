"""What the bot says, before any platform's markup.

Every string here is plain text. Emphasis and links exist only as fields, so renderers escape all text
and nothing that a user or a paper says can format, ping or link.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from bot.intents.conversation import Conversation
from bot.intents.intent import Intent
from bot.papers.record import Paper


@dataclass(frozen=True)
class Span:
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    # An http or https address.
    url: str | None = None


Text = tuple[Span, ...]


def text(*parts: str | Span) -> Text:
    """Empty strings are left out."""
    spans = []
    for part in parts:
        if isinstance(part, Span):
            spans.append(part)
        elif part:
            spans.append(Span(part))
    return tuple(spans)


def bold(words: str) -> Span:
    return Span(words, bold=True)


def code(words: str) -> Span:
    return Span(words, code=True)


def plain(spans: Text) -> str:
    return "".join(span.text for span in spans)


@dataclass(frozen=True)
class Button:
    label: str
    # From bot.chat.button_ids.button_id: at most 100 characters, unique within a reply.
    id: str
    primary: bool = False


@dataclass(frozen=True)
class Paragraph:
    """Running text; it may hold line breaks. A note is small print."""

    spans: Text
    style: Literal["body", "quote", "note"] = "body"
    # The paper that it presents, and whether that is only near what was asked for.
    paper: Paper | None = None
    is_near: bool = False


@dataclass(frozen=True)
class Card:
    """One paper, read in five seconds. Empty parts are left out."""

    title: str
    url: str | None = None
    byline: str = ""
    quote: Text = ()
    # Small print under the quote, such as "Summary, not the authors' words".
    note: str = ""
    links: Text = ()
    paper: Paper | None = None


@dataclass(frozen=True)
class Buttons:
    """Buttons that belong together; a renderer wraps them into rows."""

    buttons: tuple[Button, ...]


@dataclass(frozen=True)
class Menu:
    """Up to 25 choices. Choosing one is a click on that button."""

    placeholder: str
    choices: tuple[Button, ...]


@dataclass(frozen=True)
class SideBySide:
    """One aspect of several papers: in columns where a platform has room for them."""

    heading: str
    names: tuple[str, ...]
    cells: tuple[Text, ...]

    @property
    def stacked(self) -> Paragraph:
        spans = [bold(self.heading)]
        for name, cell in zip(self.names, self.cells, strict=True):
            spans += text("\n• ", Span(f"{name}: ", italic=True), *cell)
        return Paragraph(tuple(spans))


Block = Paragraph | Card | SideBySide | Buttons | Menu


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    media_type: str
    # Alt text for an image; otherwise a title.
    description: str = ""
    # A chart drawn in characters, for where a picture cannot be shown.
    as_text: str = ""

    @property
    def is_picture(self) -> bool:
        return self.media_type.startswith("image/")


@dataclass(frozen=True)
class Form:
    """A box with one text field. Submitting it is a click on `id` whose request text is the answer."""

    id: str
    title: str
    label: str
    placeholder: str = ""


class Placement(Enum):
    # Private for commands and clicks, in the open for mentions and DMs.
    USUAL = auto()
    # Only the asker sees it, even after a mention.
    PRIVATE = auto()
    # An ordinary message in the channel.
    PUBLIC = auto()
    # In place of the clicked message.
    REPLACE = auto()
    # The clicked message is deleted; the reply has no blocks.
    DELETE = auto()


@dataclass(frozen=True)
class Reply:
    """Handlers keep to three cards and five rows of controls (five buttons, or one menu, make a row)."""

    blocks: tuple[Block, ...]
    files: tuple[File, ...] = ()
    placement: Placement = Placement.USUAL
    # None if the conversation goes on as it was.
    conversation: Conversation | None = None
    # What takes back all that was done.
    undo: tuple[Intent, ...] = ()
    # The names of the intents that it answers, joined by "+".
    intent: str = ""
    # Set where more is to come, once slow work is done. Its last block then says what is under way.
    waiting: str = ""

    def papers(self, *, near: bool = False) -> list[Paper]:
        """Those that it presents as answers, in order; or those that it marks as only near."""
        papers = {}
        for block in self.blocks:
            if not isinstance(block, Card | Paragraph) or block.paper is None:
                continue
            is_near = isinstance(block, Paragraph) and block.is_near
            if is_near == near:
                papers[block.paper.id] = block.paper
        return list(papers.values())

    @property
    def summary(self) -> str:
        """The first line, for notifications and screen readers."""
        for block in self.blocks:
            if isinstance(block, Card):
                return block.title
            if isinstance(block, Paragraph):
                return plain(block.spans).split("\n", 1)[0]
        return "paperbot"


def paragraph(*parts: str | Span) -> Paragraph:
    return Paragraph(text(*parts))


def note(*parts: str | Span) -> Paragraph:
    return Paragraph(text(*parts), "note")


def say(*parts: str | Span) -> Reply:
    """A reply of one paragraph."""
    return Reply((paragraph(*parts),))
