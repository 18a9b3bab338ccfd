"""The intent of each button. Buttons stay in channels for good, so none ever changes its meaning."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from bot.chat import memory
from bot.chat.buttons import parse_button_id
from bot.chat.context import Context
from bot.chat.paper.lists import PAGE
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents import actions
from bot.intents.commands import area_query
from bot.intents.conversation import Conversation
from bot.intents.intent import (
    Abstract,
    Ask,
    ById,
    Cite,
    Compare,
    Count,
    Export,
    Find,
    Intent,
    LookUp,
    Overview,
    Research,
    Share,
    Show,
    Similar,
    Summarize,
    TopAuthors,
)
from bot.intents.understanding import question_about, search_query, understand
from bot.search.query import Query

_VOTES = {"up": 1, "down": -1}
_UNKNOWN = "I don't know that button. /paper help shows what I can do."


def intent_of_click(context: Context, request: Request) -> Intent:
    action, arguments = parse_button_id(request.button) or ("", [])
    try:
        make = (_SELF_CONTAINED | _Stored(context, request).buttons())[action]
        inspect.signature(make).bind(*arguments)
    except (KeyError, TypeError):
        raise PaperbotError(_UNKNOWN) from None
    return make(*arguments)


def _number(typed: str) -> int:
    return int(typed) if typed.isdecimal() and len(typed) < 10 else 0


def _rate(post: str, paper: str, direction: str) -> Intent:
    if direction not in _VOTES:
        raise PaperbotError("That is no vote that I know.")
    return actions.Rate(ById(paper), _VOTES[direction], post)


_SELF_CONTAINED: dict[str, Callable[..., Intent]] = {
    "card": lambda paper: Show((ById(paper),)),
    "abstract": lambda paper: Abstract(ById(paper)),
    "bibtex": lambda paper: Cite((ById(paper),)),
    "summary": lambda paper: Summarize((ById(paper),)),
    "removepaper": lambda paper: actions.RemovePaper(ById(paper)),
    "shareagain": lambda paper: actions.GivePapers((paper,)),
    "similar": lambda paper: Similar(ById(paper)),
    "share": lambda paper: Share(Show((ById(paper),))),
    "areas": lambda: Overview(Query("", "")),
    "vote": _rate,
    "nominate": lambda paper: actions.Nominate((ById(paper),), start=0),
    "dailywiden": lambda delivery, reach: actions.Widen(delivery, to_nearby=reach == "near"),
    "dailystatus": lambda _delivery="": actions.Status(),
    "dailyhistory": lambda start="": actions.History(_number(start)),
    "dailyexport": lambda delivery, kind: actions.ExportDigest(delivery, kind),
    "queue": lambda start="": actions.ShowQueue(_number(start)),
    "queuevote": lambda paper, value, start: actions.QueueVote(ById(paper), value == "1", _number(start)),
    "queuedone": lambda paper: actions.MarkDiscussed(ById(paper), start=0),
    "queuediscussed": lambda start="": actions.ShowDiscussed(_number(start)),
    "save": lambda paper: actions.Save((ById(paper),)),
    "saved": lambda start="": actions.ShowSaved(_number(start)),
    "savedremove": lambda paper, start: actions.Unsave((ById(paper),), _number(start)),
    "savedexport": lambda kind: actions.ExportSaved(kind.lower() or "bibtex"),
    "savedrecommend": lambda: actions.RecommendFromSaved(),
    "savedcalendar": lambda: actions.Calendar(),
    "savedforget": lambda: actions.ForgetMe(),
    # It names no offer, so it has expired.
    "saveddelete": lambda _person: actions.Confirm(""),
    "remove": lambda asker: actions.RemoveReply(asker),
    "confirm": lambda key: actions.Confirm(key),
    "undo": lambda key: actions.Undo(key),
}


@dataclass(frozen=True)
class _Stored:
    """Buttons that need more than their id. Those from before schema 0006 stored text, not an intent."""

    context: Context
    request: Request

    def buttons(self) -> dict[str, Callable[..., Intent]]:
        return {
            "question": self._question,
            "try": self._reading,
            "page": lambda key, start: replace(self._find(key), start=_number(start)),
            "more": lambda key, page: replace(self._find(key), start=PAGE * _number(page)),
            "all": self._all,
            "export": lambda key, kind: Export(self._find(key), kind),
            "exportlist": self._export_list,
            "shareanswer": self._share,
            "areapick": self._pick,
            "areapage": lambda key, start: replace(self._overview(self._kept(key)), start=_number(start)),
            "areashare": lambda key: Share(replace(self._overview(self._kept(key)), start=None)),
            "areaexport": lambda key, kind: Export(self._overview(self._kept(key)), kind),
        }

    def _kept(self, key: str) -> dict[str, Any]:
        return memory.recall(self.context, self.request, key)

    def _question(self, paper: str) -> Intent:
        if not self.request.text.strip():
            raise PaperbotError("Type a question, such as: which data sets do they use?")
        return question_about(
            self.request.text, paper, self.context.library.snapshot(), self.context.clock().date()
        )

    def _reading(self, key: str) -> Intent:
        intent = next(iter(self._kept(key)["intents"]), None) or self._find(key)
        if not isinstance(intent, Intent) or isinstance(intent, actions.Action):
            raise PaperbotError(_UNKNOWN)
        return intent

    def _find(self, key: str) -> Find:
        kept = self._kept(key)
        found = (intent for intent in kept["intents"] if isinstance(intent, Find))
        return next(found, None) or Find(search_query(kept["query"], self.context.library.snapshot()))

    def _all(self, key: str) -> Intent:
        find = self._find(key)
        return Overview(find.query) if find.query.topic else find

    def _export_list(self, key: str, kind: str) -> Intent:
        papers = self.context.library.papers(self._kept(key).get("papers", []))
        return Cite(tuple(ById(paper_id) for paper_id in papers), kind, as_file=True)

    def _share(self, key: str) -> Intent:
        kept, snapshot = self._kept(key), self.context.library.snapshot()
        if shares := [intent for intent in kept["intents"] if isinstance(intent, Share)]:
            return shares[0]
        question = kept["query"]
        about = Conversation().about(kept["about"]) if kept.get("about") else Conversation()
        intent, *_ = understand(question, about, snapshot, self.context.clock().date())
        if kept.get("about"):
            paper = (ById(kept["about"]),)
            intent = (
                replace(intent, papers=paper)
                if isinstance(intent, Summarize | LookUp)
                else Ask(question, paper)
            )
        if not isinstance(intent, Ask | Summarize | LookUp | Compare | Count | TopAuthors):
            intent = Research(search_query(question, snapshot))
        return Share(intent, question, kept.get("written"), tuple(kept.get("papers", ())))

    def _overview(self, kept: dict[str, Any]) -> Overview:
        found = next((intent for intent in kept["intents"] if isinstance(intent, Overview)), None)
        stored = found or Overview(area_query(kept["query"], self.context.library.snapshot().catalogue))
        query = replace(stored.query, topic=kept.get("area") or stored.query.topic)
        theme, author = kept.get("theme") or stored.theme, kept.get("author") or stored.author
        return Overview(query, theme, author, field="" if query.topic else kept.get("field") or stored.field)

    def _pick(self, key: str, place: str) -> Intent:
        """Each choice holds the area, theme or author that picking it sets."""
        kept = self._kept(key)
        choice = {str(n): changes for n, changes in enumerate(kept.get("choices", []))}.get(place)
        if choice is None:
            raise PaperbotError("I don't know that choice. /area shows the areas.")
        return self._overview(kept | choice)
