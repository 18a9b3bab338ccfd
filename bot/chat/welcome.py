"""What the bot says unasked: hello on joining, and a person's home page."""

from contextlib import suppress

from bot.answers.answer import count
from bot.chat import cards
from bot.chat.adding.conferences import SAMPLE_OFFER
from bot.chat.button_ids import button
from bot.chat.context import Context
from bot.chat.daily.post import today
from bot.chat.reply import Block, Buttons, Paragraph, Reply, bold, note, paragraph
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import Today
from bot.intents.intent import Hello, Home
from bot.lists.saved import reading_list
from bot.tools.actor import Actor
from bot.tools.completions import example_paper
from bot.tools.library import coverage_of, describe_library

_SAVED_SHOWN = 5


def hello(context: Context, _request: Request, _wanted: Hello) -> Reply:
    opening = paragraph("Hello! I find papers and answer from them, with quotations.")
    return Reply((opening, _to_try(context.actor, "Mention me, and say"), _coverage(context.actor)))


def home(context: Context, request: Request, _wanted: Home) -> Reply:
    blocks: list[Block] = []
    with suppress(PaperbotError):
        for paper in today(context, request, Today()).papers()[:1]:
            blocks += [
                paragraph(bold("Today's paper")),
                cards.card(paper),
                Buttons(cards.card_buttons(paper).buttons[:-1]),
            ]
    with context.database.read() as session:
        saved = [
            entry.paper for entry in reading_list(session, context.library, request.person) if entry.paper
        ]
    blocks.append(paragraph(bold("Your reading list"), f": {count(len(saved))}" if saved else " is empty."))
    blocks += [cards.line(number, paper) for number, paper in enumerate(saved[:_SAVED_SHOWN], 1)]
    blocks += [Buttons((button("Reading list", "saved", 0),))] if saved else []
    return Reply((*blocks, _to_try(context.actor, "Things to try in a message"), _coverage(context.actor)))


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
