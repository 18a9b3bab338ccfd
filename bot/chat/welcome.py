"""What the bot says unasked: hello on joining, and a person's home page."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat import cards
from bot.chat.adding.conferences import SAMPLE_OFFER
from bot.chat.audience import without_share_buttons
from bot.chat.button_ids import button
from bot.chat.reply import Block, Buttons, Paragraph, Reply, bold, note, paragraph
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.intent import Hello, Home
from bot.tools.actor import Actor
from bot.tools.completions import example_paper
from bot.tools.library import coverage_of, describe_library
from bot.tools.reading_list import papers_in, saved_entries
from bot.tools.spotlights import todays_papers

_SAVED_SHOWN = 5


def hello(actor: Actor, _request: Request, _intent: Hello) -> Reply:
    opening = paragraph("Hello! I find papers and answer from them, with quotations.")
    return Reply((opening, _to_try(actor, "Mention me, and say"), _coverage(actor)))


def home(actor: Actor, _request: Request, _intent: Home) -> Reply:
    blocks = (
        *_todays_paper(actor),
        *_reading_list(actor),
        _to_try(actor, "Things to try in a message"),
        _coverage(actor),
    )
    return Reply(blocks)


def _todays_paper(actor: Actor) -> Sequence[Block]:
    try:
        spotlight = todays_papers(actor)
    except PaperbotError:
        return []
    if not spotlight.picks:
        return []
    paper = spotlight.picks[0].paper
    card = without_share_buttons([cards.card(paper), cards.card_buttons(paper)])
    return [paragraph(bold("Today's paper")), *card]


def _reading_list(actor: Actor) -> Sequence[Block]:
    # Only its person sees a home page.
    papers = papers_in(saved_entries(replace(actor, is_alone=True)))
    if not papers:
        return [paragraph(bold("Your reading list"), " is empty.")]
    blocks: list[Block] = [paragraph(bold("Your reading list"), f": {cards.count(len(papers))}")]
    for number, paper in enumerate(papers[:_SAVED_SHOWN], 1):
        blocks.append(cards.line(number, paper))
    blocks.append(Buttons((button("Reading list", "saved", 0),)))
    return blocks


def _to_try(actor: Actor, heading: str) -> Paragraph:
    example = example_paper(actor)
    return paragraph(
        bold(f"{heading}:"),
        f"\n• summarize {example.name}",
        f"\n• papers on {example.topic}",
        "\n• recommend a paper",
    )


def _coverage(actor: Actor) -> Paragraph:
    if describe_library(actor).is_sample:
        return note(f"{coverage_of(actor)} {SAMPLE_OFFER}")
    return note(coverage_of(actor))
