"""The authors that a message names, with typos corrected, or points at with words such as "she"."""

import re
from collections.abc import Iterator

from bot.intents.conversation import Conversation
from bot.intents.slots import SUBJECT, Tagged
from bot.intents.tokens import Token
from bot.papers.normalization import fold
from bot.papers.terms import content_words, stem
from bot.search.index.catalogue import Catalogue
from bot.search.snapshot import IndexSnapshot

# Words that the library uses this often, and never as a name, are a topic whatever the tagger thinks.
_COMMON_USES = 3
# A shorter name with a letter doubled is somebody else's.
_LONG_NAME = 10
# "Chris" may stand for Christopher, but "Li" not for Lin.
_SHORT_FORM = 4
# Without one of these, a single word may as well be an eponym, a misspelt method or a signature.
_AUTHORSHIP = (
    *("by", "from", "et", "s", "papers", "work", "stuff", "group", "lab", "has", "does", "did", "with"),
    *("follow", "following", "unfollow", "publishes", "when", "author"),
)
_AFTER_NAME = re.compile(r"['’]s$|\s+et\.? al\.?$")
_LAST_AUTHOR = {"last", "senior", "corresponding", "lab", "group"}
_ONE_AUTHOR = {"first", "lead", "he", "she", "his", "her", "him", "author", "person"}


def people_pointed_at(
    message: Tagged, conversation: Conversation, snapshot: IndexSnapshot
) -> tuple[str, ...] | None:
    """Those whom "she" or "the last author" means. None if somebody is pointed at, and it is unknown who."""
    words = set(" ".join(message.texts("who")).lower().split())
    if not words or message.spans("person"):
        return ()
    if conversation.person and "author" not in words:
        return (conversation.person,)
    papers = snapshot.papers(snapshot.catalogue.rows_of([conversation.focus or ""]))
    if not papers or not papers[0].authors:
        return None

    authors = papers[0].authors
    if words & _LAST_AUTHOR:
        return (authors[-1],)
    if not words & _ONE_AUTHOR:
        return (" or ".join(authors),)
    if "second" in words and len(authors) > 1:
        return (authors[1],)
    return (authors[0],)


def split_coauthors(name: str, catalogue: Catalogue) -> list[str]:
    """Two surnames side by side are two people, if they wrote a paper together."""
    words = name.split()
    if len(words) != 2 or _is_author(name, catalogue):
        return [name]
    one, other = words
    joint_papers = set(catalogue.names.by_author(one)) & set(catalogue.names.by_author(other))
    if joint_papers:
        return words
    return [name]


def author_name(span: Token, message: Tagged, catalogue: Catalogue) -> str | None:
    """The name, with a typo corrected. None for what is left to the search, which favours surnames."""
    name = _AFTER_NAME.sub("", span.text)
    is_known = _is_author(name, catalogue)
    is_bare_word = len(name.split()) == 1 and name == span.text and not message.says(*_AUTHORSHIP)
    if is_bare_word and (message.spans(*SUBJECT) or not is_known):
        return None
    words = content_words(name)
    if is_known or not words:
        return name

    # A description may speak of a person: "it tests Chomsky's claim".
    is_in_description = any(description.start < span.start for description in message.spans("desc"))
    if is_in_description and not message.says("by", "from", "of"):
        return None
    if all(_is_common_word(word, catalogue) for word in words):
        return None
    if len(words) == 1:
        return name
    for spelling in _other_spellings(name, catalogue):
        if _is_author(spelling, catalogue):
            return spelling.title()
    return name


def _is_author(name: str, catalogue: Catalogue) -> bool:
    return len(catalogue.names.by_author(name)) > 0


def _is_common_word(word: str, catalogue: Catalogue) -> bool:
    uses_as_name = len(catalogue.names.by_author(word))
    return catalogue.keywords.count(stem(word)) >= _COMMON_USES + 2 * uses_as_name


def _other_spellings(name: str, catalogue: Catalogue) -> Iterator[str]:
    """Likeliest first: with typos corrected, with a letter doubled, and with the given name in full."""
    keywords = catalogue.keywords
    corrected = []
    for word in fold(name).split():
        if not keywords.count(stem(word)):
            word = keywords.suggest_spelling(word) or word
        corrected.append(word)
    yield " ".join(corrected)

    if len(name) >= _LONG_NAME:
        for index in range(len(name)):
            yield name[: index + 1] + name[index:]

    given_name, _, rest = fold(name).partition(" ")
    if len(given_name) >= _SHORT_FORM:
        for full_given_name in keywords.completions(given_name):
            yield f"{full_given_name} {rest}"
