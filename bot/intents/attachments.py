"""The intents of attached files, and of someone else's message that is handed to the bot."""

from collections.abc import Sequence
from datetime import date

from bot.errors import PaperbotError
from bot.intents.actions import AddFiles, LoadSource
from bot.intents.conversation import Conversation
from bot.intents.intent import AddPaper, Clarify, Find, Help, Intent, Named, Show, SmallTalk
from bot.intents.understanding import understand
from bot.papers.archives import can_add
from bot.papers.links import find_references
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.tasks.kinds import Attachment

_LISTINGS = (".bib", ".csv", ".tsv", ".ris", ".json", ".jsonl", ".xlsx")
_MOST_FILES = 10
_HandingOver = AddPaper | Clarify | Find | Help | Show | SmallTalk


def intent_of_files(files: Sequence[Attachment]) -> Intent:
    if len(files) > _MOST_FILES:
        raise PaperbotError(f"That is {len(files)} files, and I read up to {_MOST_FILES} at once.")
    listings = [file for file in files if file.name.lower().endswith(_LISTINGS)]
    if not listings:
        return AddFiles(tuple(files))
    if len(files) > 1:
        raise PaperbotError("Send a list of papers on its own, as I show it to you before I load it.")
    return LoadSource(listings[0])


def understand_beside_file(
    text: str, about: Conversation, snapshot: IndexSnapshot, today: date
) -> list[Intent]:
    """Nothing for words that only hand the file over, such as "add this" or "have a look"."""
    if not text.strip():
        return []
    intents = understand(text, about, snapshot, today)
    return [intent for intent in intents if not isinstance(intent, _HandingOver)]


def links_to_add(text: str) -> tuple[Named, ...]:
    papers = []
    for reference in find_references(text):
        if can_add(reference):
            papers.append(Named(Query(reference, "", references=(reference,))))
    return tuple(papers)
