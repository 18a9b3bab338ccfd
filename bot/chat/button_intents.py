"""The intent of each button. Buttons stay in channels for good, so none ever changes its meaning."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from bot.chat.button_ids import parse_button_id
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.errors import PaperbotError
from bot.intents import actions
from bot.intents.intent import (
    Abstract,
    ById,
    Cite,
    Export,
    Find,
    Intent,
    Overview,
    Share,
    Show,
    Similar,
    Summarize,
)
from bot.intents.understanding import question_about
from bot.search.query import Query
from bot.tools.actor import Actor
from bot.tools.papers import known_papers
from bot.tools.visibility import snapshot_of

_MOST_DIGITS = 9
_VOTES = {"up": 1, "down": -1}
_UNKNOWN = "I don't know that button: it has expired, or is not mine. /paper help shows what I can do."

AnIntent = TypeVar("AnIntent", bound=Intent)


def intent_of_click(actor: Actor, request: Request) -> Intent:
    action, arguments = parse_button_id(request.button) or ("", [])
    try:
        make = (_SELF_CONTAINED | _StoredButtons(actor, request).buttons())[action]
        inspect.signature(make).bind(*arguments)
    except (KeyError, TypeError):
        raise PaperbotError(_UNKNOWN) from None
    return make(*arguments)


def _number(typed: str) -> int:
    if typed.isdecimal() and len(typed) <= _MOST_DIGITS:
        return int(typed)
    return 0


def _rate(post: str, paper: str, direction: str) -> Intent:
    if direction not in _VOTES:
        raise PaperbotError("That is no vote that I know.")
    return actions.RatePaper(ById(paper), _VOTES[direction], post)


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
class _StoredButtons:
    """Buttons that need more than their id."""

    actor: Actor
    request: Request

    def buttons(self) -> dict[str, Callable[..., Intent]]:
        return {
            "question": self._question,
            "try": self._reading,
            "page": lambda key, start: replace(self._find(key), start=_number(start)),
            "all": self._all,
            "export": lambda key, kind: Export(self._find(key), kind),
            "exportlist": self._export_list,
            "shareanswer": lambda key: self._intent(key, Share),
            "areapick": self._pick,
            "areapage": lambda key, start: replace(self._intent(key, Overview), start=_number(start)),
            "areashare": lambda key: Share(replace(self._intent(key, Overview), start=None)),
            "areaexport": lambda key, kind: Export(self._intent(key, Overview), kind),
        }

    def _kept(self, key: str) -> dict[str, Any]:
        return conversation_store.recall(self.actor, self.request, key)

    def _question(self, paper: str) -> Intent:
        if not self.request.text.strip():
            raise PaperbotError("Type a question, such as: which data sets do they use?")
        actor = self.actor
        return question_about(self.request.text, paper, snapshot_of(actor), actor.now.date())

    def _reading(self, key: str) -> Intent:
        return self._intent(key, Intent)

    def _intent(self, key: str, kind: type[AnIntent]) -> AnIntent:
        """An action is carried out only by the button that offered it."""
        intent = next(iter(self._kept(key)["intents"]), None)
        if not isinstance(intent, kind) or isinstance(intent, actions.Action):
            raise PaperbotError(_UNKNOWN)
        return intent

    def _find(self, key: str) -> Find:
        return self._intent(key, Find)

    def _all(self, key: str) -> Intent:
        find = self._find(key)
        if find.query.topic:
            return Overview(find.query)
        return find

    def _export_list(self, key: str, kind: str) -> Intent:
        papers = known_papers(self.actor, self._kept(key).get("papers", []))
        return Cite(tuple(ById(paper.id) for paper in papers), kind, as_file=True)

    def _pick(self, key: str, place: str) -> Intent:
        """Each choice holds the area, theme or author that picking it sets."""
        choices = self._kept(key).get("choices", [])
        if place not in map(str, range(len(choices))):
            raise PaperbotError("I don't know that choice. /area shows the areas.")
        choice = choices[int(place)]
        overview = self._intent(key, Overview)
        if "area" in choice:
            return Overview(replace(overview.query, topic=choice["area"]))
        if "field" in choice:
            return Overview(overview.query, field=choice["field"])
        theme = choice.get("theme", overview.theme)
        author = choice.get("author", overview.author)
        return Overview(overview.query, theme, author)
