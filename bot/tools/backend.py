"""The parts that tools work with."""

from dataclasses import dataclass, field

from bot.answers.question_answering import Answerer
from bot.clock import Clock
from bot.request_priority import Foreground
from bot.search.library import Library
from bot.store.database import Database


@dataclass(frozen=True)
class Backend:
    database: Database
    # The operator's papers, which everyone sees.
    library: Library
    answerer: Answerer
    clock: Clock
    foreground: Foreground = field(default_factory=Foreground)
    # Whether papers and their texts may be fetched.
    fetches: bool = False
    # The ids of those who may load a conference.
    admins: frozenset[str] = frozenset()
    # Where people's own assistants reach the tools, if the operator has said.
    mcp_url: str | None = None
