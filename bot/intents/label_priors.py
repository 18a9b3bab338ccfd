"""What the conversation says about a message's label, beyond what any phrasing could teach."""

from bot.intents import action_builders
from bot.intents.classification import Words
from bot.intents.conversation import Conversation, Stage
from bot.intents.question_parser import is_question
from bot.intents.tokens import looks_like_name
from bot.papers.terms import terms
from bot.search.snapshot import IndexSnapshot

# A search that was not wanted does less harm than an action.
_ACTION = -0.8
_NOTHING_TO_REFINE = -2.0
# Right after a comparison, "which" asks for a choice among its papers.
_CHOICE = 2.0
# Logits for a question about the paper under discussion, if that paper has all the message's words.
_ALL_WORDS = 6.0
_USUAL_SHARE = 0.2
# And against it, for each rare word that the paper lacks, after the first few.
_FOREIGN_WORD = 0.7
_FOREIGN_WORDS_FORGIVEN = 2
_RARE = 0.4
# And against it, for words of other papers that neither name a paper nor point at one.
_BARE_TOPIC = 3.0
_HELD_BY_CHANCE = 0.4
_PRONOUNS = ("it", "its", "they", "their", "this", "that", "paper")


def priors(words: Words, conversation: Conversation, snapshot: IndexSnapshot) -> dict[str, float]:
    """Logits to add, by label."""
    text = words.text
    logits = dict.fromkeys(action_builders.BUILDERS, _ACTION)
    logits |= {} if conversation.source else dict.fromkeys(("refine", "retopic"), _NOTHING_TO_REFINE)
    if conversation.stage is Stage.COMPARISON and text.lower().startswith("which"):
        logits["compare"] = _CHOICE
    keywords, row = snapshot.catalogue.keywords, snapshot.catalogue.rows_of([conversation.focus or ""])
    known = [term for term in set(terms(text)) if keywords.count(term)]
    # People subscribe to, and work on, what they have just read about: its words make no question of that.
    if not len(row) or (not is_question(text) and words.labels()[0][0] in action_builders.BUILDERS):
        return logits
    if not known:
        return logits | {"ask": -_BARE_TOPIC * any(looks_like_name(token.text) for token in words.tokens)}
    foreign = [keywords.rarity(term) for term in known if not keywords.contain(term, row)[0]]
    held = 1 - sum(foreign) / sum(map(keywords.rarity, known))
    surplus = max(sum(rarity > _RARE for rarity in foreign) - _FOREIGN_WORDS_FORGIVEN, 0)
    is_tied = any(token.kind in ("name", "title") or token.word in _PRONOUNS for token in words.tokens)
    is_bare = not is_tied and held < _HELD_BY_CHANCE and len(foreign) > (3 if is_question(text) else 1)
    against = _FOREIGN_WORD * surplus + _BARE_TOPIC * is_bare
    return logits | {"ask": _ALL_WORDS * max(held**2 - _USUAL_SHARE, 0) - against}
