"""Replies to "recommend a paper", with the reasons for each pick."""

from bot.chat import cards
from bot.chat.reply import Block, Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.intents.actions import Recommend
from bot.intents.conversation import Stage
from bot.search.query import Query
from bot.tools.actor import Actor
from bot.tools.recommendations import Recommendation, recommend_papers

_PICKS_REMEMBERED = 50


def recommend(actor: Actor, request: Request, intent: Recommend) -> Reply:
    conversation = request.conversation
    result = recommend_papers(actor, intent.query, intent.count or 1, exclude_ids=conversation.picks)
    if not result.papers:
        return _none_left(result.query)

    blocks: list[Block] = [paragraph(warning) for warning in result.warnings]
    if len(result.papers) == 1:
        blocks.append(paragraph(bold("My pick")))
    else:
        blocks.append(paragraph(bold("My picks")))
    for number, pick in enumerate(result.papers, 1):
        if len(result.papers) <= cards.MOST_CARDS:
            blocks += [cards.card(pick.paper), cards.card_buttons(pick.paper)]
        else:
            blocks.append(cards.line(number, pick.paper, pick.takeaway))
        if reasons := _reasons(pick, result.query):
            blocks.append(note(f"Why this one: {'; '.join(reasons)}."))

    ids = [pick.paper.id for pick in result.papers]
    picks = (*ids, *conversation.picks)[:_PICKS_REMEMBERED]
    conversation = conversation.listing(Stage.PICK, ids, intent, next_page=intent, picks=picks)
    return Reply(tuple(blocks), conversation=conversation)


def _none_left(query: Query) -> Reply:
    scope = " · ".join(filter(None, [query.topic, query.filters.describe()]))
    if scope:
        return say(f"I have no paper left to recommend on “{scope}”.")
    return say("I have no paper left to recommend.")


def _reasons(pick: Recommendation, query: Query) -> list[str]:
    reasons = []
    if pick.topic:
        reasons.append(f"on “{pick.topic}”")
    elif pick.fits_interests:
        reasons.append("fits your interests")
    if query.filters:
        reasons.append(query.filters.describe())
    if pick.is_like_liked_papers:
        reasons.append("close to papers that were liked or saved")
    if pick.distinction:
        reasons.append(pick.distinction)
    return reasons
