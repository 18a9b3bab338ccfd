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
from bot.intents.query_builder import count_of, narrowed, unsupported_filters_of
from bot.intents.query_parser import parse_query
from bot.intents.question_builders import QUESTION_BUILDERS
from bot.intents.slots import SUBJECT
from bot.papers.citation_styles import CSL_FILES
from bot.papers.conference_sources import source_of
from bot.search.filters import Filters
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
    for word, file_format in _FORMATS.items():
        if message.tagged.says(word):
            return file_format
    return "bibtex"


def _find(message: Message) -> Intent:
    tagged = message.tagged
    query = message.query
    conversation = message.conversation
    if message.people is None:
        return SmallTalk(Remark.WHO_IS_MEANT)
    if query.references or (tagged.spans("title") and not tagged.spans("topic", "desc")):
        return Show(message.papers())
    if _NAME_AND_SUBTITLE.fullmatch(query.topic):
        return Show((Named(replace(query, described=False)),))

    asks_for_part = tagged.says("few", "some", "ones") and conversation.stage in (Stage.LIST, Stage.COUNT)
    if asks_for_part and not query.topic and not query.filters.authors:
        query = _within_earlier_query(message)
    besides: tuple[str, ...] = ()
    if message.people and conversation.focus and conversation.stage is not Stage.PERSON:
        besides = (conversation.focus,)
    return Find(query, count_of(tagged), besides=besides, unsupported=unsupported_filters_of(tagged))


def _within_earlier_query(message: Message) -> Query:
    if message.earlier_query is None:
        return message.query
    return narrowed(message.earlier_query, message.query, new_topic=False)


def _exists(message: Message) -> Intent:
    if message.tagged.spans("name", "title") and not message.tagged.spans("topic"):
        return Show(message.papers())
    if not message.query.topic and message.query.filters.venues and not message.query.filters.authors:
        return Coverage(message.query.filters)
    return _find(message)


def _coverage(message: Message) -> Intent:
    if message.query.filters.authors:
        return _find(message)
    return Coverage(message.query.filters)


def _paper(message: Message) -> Intent:
    query = message.query
    if message.tagged.spans("name", "title") or query.references:
        return Show(message.papers())
    if query.topic:
        return Show((Named(replace(query, described=len(query.topic.split()) > 1)),))
    points_elsewhere = any(pointer != IT for pointer in message.pointers())
    if not query.filters or points_elsewhere:
        return Show(message.papers())
    if message.conversation.stage is Stage.LIST:
        return _refine(message)
    return _find(message)


def _refine(message: Message, *, new_topic: bool = False) -> Intent:
    source = message.conversation.source
    added = message.query
    count = count_of(message.tagged)
    if isinstance(source, Similar) and not added.topic:
        filters = source.filters.narrowed(added.filters)
        return replace(source, filters=filters, count=count or source.count, start=0)
    if message.earlier_query is None:
        return _find(message)
    # "I meant detecting it" keeps the topic.
    if message.tagged.says("it", "them"):
        new_topic = False
    query = narrowed(message.earlier_query, added, new_topic=new_topic)
    unsupported = unsupported_filters_of(message.tagged)
    if isinstance(source, Find):
        return replace(source, query=query, count=count or source.count, start=0, unsupported=unsupported)
    if isinstance(source, Count):
        return Count(query, unsupported)
    if isinstance(source, Overview):
        return Overview(query)
    if isinstance(source, Recommend):
        return Recommend(query)
    return TopAuthors(query)


def _more(message: Message) -> Intent:
    next_page = message.conversation.next_page
    if isinstance(next_page, Find | Similar | Recommend):
        return replace(next_page, count=count_of(message.tagged) or next_page.count)
    return next_page or SmallTalk(Remark.NO_MORE)


def _similar(message: Message) -> Intent:
    paper = message.papers()[0]
    filters = message.query.filters
    if isinstance(paper, Named):
        filters = replace(filters, authors=())
    return Similar(paper, filters, count_of(message.tagged))


def _count(message: Message) -> Intent:
    conversation = message.conversation
    is_about_one_paper = conversation.stage is Stage.PAPER and len(conversation.papers) <= 1
    if message.pointers() and is_about_one_paper:
        return Ask(message.tagged.text, (IT,))
    query = message.query
    asks_for_total = message.tagged.says("total", "altogether") and not query.topic
    if message.pointers() or asks_for_total:
        query = _within_earlier_query(message)
    return Count(query, unsupported_filters_of(message.tagged))


def _coauthors(message: Message) -> Intent:
    query = message.query
    if not query.filters.authors and message.conversation.person:
        query = replace(query, filters=replace(query.filters, authors=(message.conversation.person,)))
    if not query.filters.authors:
        return SmallTalk(Remark.WHO_IS_MEANT)
    if any(" or " in author for author in query.filters.authors) and not message.people:
        return Count(query)
    return TopAuthors(query)


def _top_authors(message: Message) -> Intent:
    refers_back = message.pointers() or message.tagged.says("that", "this")
    if refers_back and not message.query.topic:
        return TopAuthors(_within_earlier_query(message))
    return TopAuthors(message.query)


def _cite(message: Message) -> Intent:
    style = _citation_style(message) or export_format(message)
    papers = message.papers()
    if papers != (IT,):
        return Cite(papers, style)
    if message.conversation.stage is Stage.CITATION and _cited_several(message):
        return Cite((Pointer(Pointing.ALL),), style)
    count = count_of(message.tagged)
    if count:
        return Cite((Pointer(Pointing.SCREEN, tuple(range(1, count + 1))),), style)
    return Cite(papers, style)


def _citation_style(message: Message) -> str | None:
    for style in CSL_FILES:
        if not message.tagged.says(style):
            continue
        # These are venues too.
        if style in ("acl", "nature") and not message.tagged.says("style", "format", "in"):
            return None
        return style
    return None


def _cited_several(message: Message) -> bool:
    conversation = message.conversation
    return bool(conversation.selected) or (conversation.source is None and len(conversation.papers) > 1)


def _load(message: Message) -> Intent:
    if message.links():
        return Show(message.links())
    source = _conference_source(message.query.filters)
    if source:
        return LoadSource(source)
    names = message.named("name", "title")
    if names:
        return Show(names)
    return AddPaper()


def _conference_source(filters: Filters) -> str | None:
    if not filters.venues:
        return None
    venue, year = filters.venues[0]
    if not year and filters.years:
        year, _ = filters.years[0]
    return source_of(venue, year)


def _mentions(message: Message) -> Intent:
    names = message.tagged.texts("mention") or message.tagged.texts(*SUBJECT)
    if not names:
        return _refine(message)
    among = []
    refers_back = message.pointers() or message.tagged.says("ones")
    if refers_back and len(message.conversation.papers) > 1:
        for pointer in message.pointers() or (IT,):
            among.append(Pointer(Pointing.ALL) if pointer == IT else pointer)
    return Mentions(names[0], tuple(among), message.query.filters)


def _overview(message: Message) -> Intent:
    query = replace(message.query, order=None)
    if not query.topic and message.pointers() and message.earlier_query:
        query = message.earlier_query
    return Overview(query, written=message.tagged.says("write", "draft", "paragraph"))


def _trend(message: Message) -> Intent:
    query = message.query
    if not query.topic and not query.filters and message.earlier_query:
        query = message.earlier_query
    return Trend(replace(query, order=None))


def _remark(remark: Remark) -> Builder:
    def build(message: Message) -> Intent:
        if remark in (Remark.CHATTER, Remark.OFF_TOPIC):
            return SmallTalk(remark, search=_as_typed(message))
        return SmallTalk(remark)

    return build


def _research(message: Message) -> Intent:
    if not message.query.topic:
        return Research(_as_typed(message))
    return Research(replace(message.query, described=True))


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
    "greeting": _remark(Remark.GREETING),
    "thanks": _remark(Remark.THANKS),
    "goodbye": _remark(Remark.GOODBYE),
    "complaint": _remark(Remark.COMPLAINT),
    "never_mind": _remark(Remark.NEVER_MIND),
    "chatter": _remark(Remark.CHATTER),
    "off_topic": _remark(Remark.OFF_TOPIC),
}
