"""What the bot says about itself: help for each command, what it reads and keeps, and what is loaded."""

from collections.abc import Iterable

from bot.answers.answer import count
from bot.chat.reply import Paragraph, Reply, Span, bold, code, note, paragraph, say
from bot.chat.request import Request
from bot.intents.intent import Coverage, Help, HelpTopic
from bot.intents.schedule import EXAMPLE
from bot.tools.actor import Actor
from bot.tools.completions import Example, complete_area, example_paper
from bot.tools.library import SEARCHES_KEPT_DAYS, coverage_of, coverage_within, describe_library

_DAILY = (
    ("/daily", "today's spotlight"),
    (EXAMPLE, "a regular post; every part is optional, and filters work as in /paper"),
    (
        "/daily add 16:00 friday count:3 track:oral",
        "one more subscription, here weekly and with three papers",
    ),
    ("/daily change 1 08:30", "another time, zone, days, count or topics"),
    ("/daily status", "also history, pause, resume and unsubscribe"),
    ("/daily follow protein design", 'a digest when new papers fit; also author:"Li Sun", and unfollow'),
    ("/daily queue", "the reading group's queue; also nominate, vote, discussed and drop"),
    ("/daily subscribe 10:00 monday queue", "post the queue's top paper each week"),
)
_SAVED = (
    ("/saved", "the papers you saved"),
    ("/saved remove 2", "take a paper off the list"),
    ("/saved export bibtex", "the list as a file; also ris and csv"),
    ("/saved recommend", "papers like those you saved"),
    ("/saved calendar", "one event for each conference session that has a saved paper"),
    ("/saved interests", "what you told me that you work on"),
    ("/saved token", "in a DM, a token for your own assistant, by MCP; /saved token revoke ends it"),
    ("/saved data", "all that I keep about you"),
    ("/saved delete", "delete all of that, once you confirm"),
)
_READING = (
    "I read a paper's full text when a question needs it, with its tables and captions, though not the "
    "pictures themselves. I fetch it from its archive, or you can send me the PDF. "
    "Every answer says whether it rests on the abstract or on the full text."
)
_NOT_FETCHING = " Fetching is turned off here, so I have only the PDFs that were loaded or sent to me."
_PRIVACY = (
    "Replies to slash commands and DMs are private: only you see them. A mention in a channel, and my reply, "
    f"are seen by that channel. I store your searches for {SEARCHES_KEPT_DAYS} days, and "
    "your saved papers, votes and interests, and the papers that you add, until you delete them. "
    "A paper that is added in a public channel is seen by this workspace, one added in a private channel "
    "only there, and one added in a DM only by you. "
    "Words that you type go to arXiv only if you press its button. "
    "Whoever runs this bot can read its database. "
    "/saved data shows it all, and /saved delete deletes it."
)
_REMINDERS = (
    "I can't set one-off reminders. I can post the queue's top paper each week: "
    "say “post the top of the queue every Thursday at 3pm”."
)


def show_help(actor: Actor, _request: Request, intent: Help) -> Reply:
    match intent.topic:
        case HelpTopic.GENERAL:
            return _general(actor)
        case HelpTopic.DAILY:
            plain = note("Or just say it: “post a diffusion paper here on weekdays at 9”, “pause until May”.")
            return Reply((_examples("A paper a day, to this channel's taste", _DAILY), plain))
        case HelpTopic.SAVED:
            plain = note("Or just say it: “save that”, “what have I saved?”, “I work on quantization”.")
            return Reply((_examples("Your reading list", _SAVED), plain))
        case HelpTopic.AREA:
            return _areas(actor)
        case HelpTopic.BOT:
            return _about_the_bot(actor)
        case HelpTopic.PRIVACY if describe_library(actor).has_language_model:
            return say(_PRIVACY, " Questions also go to the language model that they set up.")
        case HelpTopic.PRIVACY:
            return say(_PRIVACY)
        case HelpTopic.READING if describe_library(actor).fetches_papers:
            return say(_READING)
        case HelpTopic.READING:
            return say(_READING, _NOT_FETCHING)
    return say(_REMINDERS)


def show_coverage(actor: Actor, _request: Request, intent: Coverage) -> Reply:
    within = coverage_within(actor, intent.filters)
    parts = []
    if within.unloaded_venues:
        parts.append(f"No, {within.unloaded_venues}")
    elif within.passing:
        parts.append(f"Yes, I have {within.passing:,} ({intent.filters.describe()}).")
    elif within.passing == 0:
        parts.append(f"No, I have none ({intent.filters.describe()}).")
    parts.append(within.every_conference)
    if within.size:
        parts.append(f"That is {count(within.size)} in all; whoever runs this bot can load more.")
    return say(" ".join(parts))


def _areas(actor: Actor) -> Reply:
    example, *_ = [*complete_area(actor, ""), Example().topic]
    return say(
        code("/area"),
        " the library's areas, with counts\n",
        code(f"/area {example}"),
        " any topic: where to start, its themes, authors and conferences\n",
        "Both take the filters of /paper, such as venue: year: track: author:",
    )


def _about_the_bot(actor: Actor) -> Reply:
    how = "I am no large language model such as ChatGPT: small local models search and quote."
    if describe_library(actor).has_language_model:
        how = "Small local models search and quote; what a language model writes is marked as such."
    return say(
        f"I'm paperbot. I find papers in this library and answer from their text. {how} "
        "Quotations are word for word, but I can pick the wrong one, so check the paper."
    )


def _general(actor: Actor) -> Reply:
    example = example_paper(actor)
    name = example.name
    search = example.topic
    if example.conference:
        search = f"{example.conference} papers on {search}"
    examples = [(f"/paper {name}", "find a paper by title, description or link")]
    if example.author:
        examples.append((f"/paper {example.author}", "or by author"))
    examples += [
        (f"/paper {search}", "filter in plain words, or with venue: year: track: author: day: -word"),
        (f"/paper what is {name}?", "ask, and get a quotation"),
        ("/area", "the map of the library; add a topic to see its papers"),
        ("/daily", "today's spotlight; /daily subscribe 09:00 weekdays posts one regularly"),
        ("/daily help", "alerts for a topic or an author, and a reading group's queue"),
        (
            "/saved",
            "your reading list, with recommendations, exports and a calendar; /saved data for privacy",
        ),
    ]
    return Reply(
        (
            _examples("I find papers, and answer from their text.", examples),
            paragraph(
                "Or mention me or send me a DM, and just talk: “tldr?”, “save that”, “recommend something”. "
                "A link or a PDF adds its paper. Moderators: ",
                code("/paper settings"),
            ),
            note(coverage_of(actor)),
        )
    )


def _examples(heading: str, examples: Iterable[tuple[str, str]]) -> Paragraph:
    parts: list[str | Span] = [bold(heading)]
    for typed, result in examples:
        parts += ["\n", code(typed), f" {result}"]
    return paragraph(*parts)
