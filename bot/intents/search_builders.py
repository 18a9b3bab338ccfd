"""Builds the intents that find, list and count papers. Questions and actions have files of their own."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.intents.actions import LoadSource, Recommend
from bot.intents.conversation import Stage
from bot.intents.intent import (
    IT,
    AddPaper,
    Ask,
    Cite,
    Count,
    Coverage,
    Find,
    Help,
    HelpTopic,
    Intent,
    Mentions,
    Named,
    Overview,
    Pointer,
    Pointing,
    Remark,
    Research,
    Share,
    Show,
    Similar,
    SmallTalk,
    TopAuthors,
    Trend,
)
from bot.intents.message import Message
from bot.intents.query_builder import count_of, narrowed, unmeetable_of
from bot.intents.query_parser import parse_query
from bot.intents.question_builders import QUESTION_BUILDERS
from bot.intents.slots import SUBJECT
from bot.papers.citation_styles import CSL_FILES
from bot.papers.conference_sources import source_of
from bot.search.query import Query

Builder = Callable[[Message], Intent]

_NAME_AND_SUBTITLE = re.compile(r"[\w+-]+: \S+(?: \S+){3,}")
_FORMATS = {
    "ris": "ris",
    "zotero": "ris",
    "endnote": "ris",
    "csv": "csv",
    "excel": "csv",
    "spreadsheet": "csv",
}


def export_format(message: Message) -> str:
    return next((kind for word, kind in _FORMATS.items() if message.tagged.says(word)), "bibtex")


def _find(message: Message) -> Intent:
    tagged, query, conversation = message.tagged, message.query, message.conversation
    if message.people is None:
        return SmallTalk(Remark.WHO_IS_MEANT)
    if query.references or (tagged.spans("title") and not tagged.spans("topic", "desc")):
        return Show(message.papers())
    if _NAME_AND_SUBTITLE.fullmatch(query.topic):
        return Show((Named(replace(query, described=False)),))
    is_part = tagged.says("few", "some", "ones") and conversation.stage in (Stage.LIST, Stage.COUNT)
    if is_part and not query.topic and not query.filters.authors and (earlier := message.earlier_query):
        query = narrowed(earlier, query, new_topic=False)
    besides = (conversation.focus,) if message.people and conversation.focus else ()
    besides = () if conversation.stage is Stage.PERSON else besides
    return Find(query, count_of(tagged), besides=besides, unsupported=unmeetable_of(tagged))


def _exists(message: Message) -> Intent:
    if message.tagged.spans("name", "title") and not message.tagged.spans("topic"):
        return Show(message.papers())
    if not message.query.topic and message.query.filters.venues and not message.query.filters.authors:
        return Coverage(message.query.filters)
    return _find(message)


def _coverage(message: Message) -> Intent:
    return _find(message) if message.query.filters.authors else Coverage(message.query.filters)


def _paper(message: Message) -> Intent:
    tagged, query = message.tagged, message.query
    if tagged.spans("name", "title") or query.references:
        return Show(message.papers())
    if query.topic:
        return Show((Named(replace(query, described=len(query.topic.split()) > 1)),))
    if query.filters and not any(pointer != IT for pointer in message.pointers()):
        return _refine(message) if message.conversation.stage is Stage.LIST else _find(message)
    return Show(message.papers())


def _refine(message: Message, *, new_topic: bool = False) -> Intent:
    source, added = message.conversation.source, message.query
    if isinstance(source, Similar) and not added.topic:
        filters = source.filters.narrowed(added.filters)
        return replace(source, filters=filters, count=count_of(message.tagged) or source.count, start=0)
    if (earlier := message.earlier_query) is None:
        return _find(message)
    # "I meant detecting it" keeps the topic.
    new_topic &= not message.tagged.says("it", "them")
    query, unsupported = narrowed(earlier, added, new_topic=new_topic), unmeetable_of(message.tagged)
    if isinstance(source, Find):
        count = count_of(message.tagged) or source.count
        return replace(source, query=query, count=count, start=0, unsupported=unsupported)
    if isinstance(source, Count):
        return Count(query, unsupported)
    if isinstance(source, Overview):
        return Overview(query)
    return Recommend(query) if isinstance(source, Recommend) else TopAuthors(query)


def _more(message: Message) -> Intent:
    following = message.conversation.next_page
    if isinstance(following, Find | Similar | Recommend):
        return replace(following, count=count_of(message.tagged) or following.count)
    return following or SmallTalk(Remark.NO_MORE)


def _similar(message: Message) -> Intent:
    paper = message.papers()[0]
    filters = message.query.filters
    if isinstance(paper, Named):
        filters = replace(filters, authors=())
    return Similar(paper, filters, count_of(message.tagged))


def _count(message: Message) -> Intent:
    query, earlier = message.query, message.earlier_query
    if (
        message.pointers()
        and message.conversation.stage is Stage.PAPER
        and not message.conversation.papers[1:]
    ):
        return Ask(message.tagged.text, (IT,))
    if earlier and (message.pointers() or (message.tagged.says("total", "altogether") and not query.topic)):
        query = narrowed(earlier, query, new_topic=False)
    return Count(query, unmeetable_of(message.tagged))


def _coauthors(message: Message) -> Intent:
    query = message.query
    if not query.filters.authors and message.conversation.person:
        query = replace(query, filters=replace(query.filters, authors=(message.conversation.person,)))
    if any(" or " in author for author in query.filters.authors) and not message.people:
        return Count(query)
    return TopAuthors(query) if query.filters.authors else SmallTalk(Remark.WHO_IS_MEANT)


def _top_authors(message: Message) -> Intent:
    earlier = message.earlier_query
    leans = not message.query.topic and (message.pointers() or message.tagged.says("that", "this"))
    return TopAuthors(
        narrowed(earlier, message.query, new_topic=False) if earlier and leans else message.query
    )


def _cite(message: Message) -> Intent:
    style = next((style for style in CSL_FILES if message.tagged.says(style)), None)
    if style in ("acl", "nature") and not message.tagged.says("style", "format", "in"):
        style = None
    papers = message.papers()
    if papers == (IT,) and message.conversation.stage is Stage.CITATION and _cited_several(message):
        papers = (Pointer(Pointing.ALL),)
    if (count := count_of(message.tagged)) and papers == (IT,):
        papers = (Pointer(Pointing.SCREEN, tuple(range(1, count + 1))),)
    return Cite(papers, style or export_format(message))


def _cited_several(message: Message) -> bool:
    conversation = message.conversation
    return bool(conversation.selected) or (conversation.source is None and len(conversation.papers) > 1)


def _load(message: Message) -> Intent:
    filters = message.query.filters
    named = (
        (venue, year or next((first for first, _ in filters.years), None)) for venue, year in filters.venues
    )
    if not message.links() and (source := next((source_of(*each) for each in named), "")):
        return LoadSource(source)
    names = message.named("name", "title")
    return Show(message.links() or names) if message.links() or names else AddPaper()


def _mentions(message: Message) -> Intent:
    name = next(iter(message.tagged.texts("mention") or message.tagged.texts(*SUBJECT)), "")
    if not name:
        return _refine(message)
    is_of_list = message.conversation.papers[1:] and (message.pointers() or message.tagged.says("ones"))
    among = tuple(Pointer(Pointing.ALL) if each == IT else each for each in message.pointers() or (IT,))
    return Mentions(name, among if is_of_list else (), message.query.filters)


def _overview(message: Message) -> Intent:
    query = replace(message.query, order=None)
    if not query.topic and message.pointers() and message.earlier_query:
        query = message.earlier_query
    return Overview(query, written=message.tagged.says("write", "draft", "paragraph"))


def _trend(message: Message) -> Intent:
    leans = not message.query.topic and not message.query.filters and message.conversation.source
    return Trend(replace((message.earlier_query if leans else None) or message.query, order=None))


def _remark(remark: Remark) -> Builder:
    def build(message: Message) -> Intent:
        text = message.tagged.text
        unsure = remark in (Remark.CHATTER, Remark.OFF_TOPIC)
        return SmallTalk(remark, parse_query(text, message.snapshot.catalogue) if unsure else None)

    return build


def _research(message: Message) -> Intent:
    return Research(replace(message.query, described=True) if message.query.topic else _as_typed(message))


def _as_typed(message: Message) -> Query:
    return parse_query(message.tagged.text, message.snapshot.catalogue)


BUILDERS: dict[str, Builder] = {
    **QUESTION_BUILDERS,
    "find": _find,
    "question": _research,
    "exists": _exists,
    "paper": _paper,
    "similar": _similar,
    "refine": _refine,
    "retopic": lambda message: _refine(message, new_topic=True),
    "more": _more,
    "overview": _overview,
    "count": _count,
    "top_authors": _top_authors,
    "coauthors": _coauthors,
    "cite": _cite,
    "share": lambda message: Share(Show(message.papers()[:1])),
    "coverage": _coverage,
    "load": _load,
    "mentions": _mentions,
    "trend": _trend,
    "help": lambda _: Help(),
    "help_daily": lambda _: Help(HelpTopic.DAILY),
    "help_saved": lambda _: Help(HelpTopic.SAVED),
    "about_reading": lambda _: Help(HelpTopic.READING),
    "about_privacy": lambda _: Help(HelpTopic.PRIVACY),
    "about_bot": lambda _: Help(HelpTopic.BOT),
    "remind": lambda _: Help(HelpTopic.REMINDERS),
    **{
        label: _remark(Remark(label))
        for label in ("greeting", "thanks", "goodbye", "complaint", "never_mind", "chatter", "off_topic")
    },
}
