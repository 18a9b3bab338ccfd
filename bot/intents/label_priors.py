"""What the conversation says about a message's label, beyond what any phrasing could teach."""

from bot.intents import action_builders
from bot.intents.classification import Utterance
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
_CHANCE_COVERAGE = 0.4
_PRONOUNS = ("it", "its", "they", "their", "this", "that", "paper")


def priors(utterance: Utterance, conversation: Conversation, snapshot: IndexSnapshot) -> dict[str, float]:
    """Logits to add, by label."""
    logits = dict.fromkeys(action_builders.BUILDERS, _ACTION)
    if not conversation.source:
        logits["refine"] = _NOTHING_TO_REFINE
        logits["retopic"] = _NOTHING_TO_REFINE
    if conversation.stage is Stage.COMPARISON and utterance.text.lower().startswith("which"):
        logits["compare"] = _CHOICE
    logits["ask"] = _question_prior(utterance, conversation, snapshot)
    return logits


def _question_prior(utterance: Utterance, conversation: Conversation, snapshot: IndexSnapshot) -> float:
    """For a question about the paper under discussion, by how many of the message's words that paper has."""
    focus_row = snapshot.catalogue.rows_of([conversation.focus or ""])
    if not len(focus_row):
        return 0
    asks = is_question(utterance.text)
    # People subscribe to, and work on, what they have just read about: its words make no question of that.
    if not asks and utterance.likeliest().label in action_builders.BUILDERS:
        return 0

    keywords = snapshot.catalogue.keywords
    known = [term for term in set(terms(utterance.text)) if keywords.count(term)]
    if not known:
        has_name = any(looks_like_name(token.text) for token in utterance.tokens)
        return -_BARE_TOPIC if has_name else 0

    foreign_rarities = [keywords.rarity(term) for term in known if not keywords.contain(term, focus_row)[0]]
    coverage = 1 - sum(foreign_rarities) / sum(map(keywords.rarity, known))
    rare_foreign_words = sum(rarity > _RARE for rarity in foreign_rarities)
    penalty = _FOREIGN_WORD * max(rare_foreign_words - _FOREIGN_WORDS_FORGIVEN, 0)
    most_foreign_words = 3 if asks else 1
    is_other_topic = coverage < _CHANCE_COVERAGE and len(foreign_rarities) > most_foreign_words
    if is_other_topic and not _refers_to_a_paper(utterance):
        penalty += _BARE_TOPIC
    return _ALL_WORDS * max(coverage**2 - _USUAL_SHARE, 0) - penalty


def _refers_to_a_paper(utterance: Utterance) -> bool:
    return any(token.kind in ("name", "title") or token.word in _PRONOUNS for token in utterance.tokens)
