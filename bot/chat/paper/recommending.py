"""A good paper now, on a topic or to a person's interests. The channel's daily picks are left alone."""

from dataclasses import replace

import numpy as np

from bot.chat import cards
from bot.chat.constraints import supported
from bot.chat.context import Context
from bot.chat.reply import Block, Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.intents.actions import Recommend
from bot.intents.conversation import Stage
from bot.lists.interests import topics_of_interest
from bot.search.aliases import rows_now
from bot.search.areas.membership import topic_rows
from bot.search.paper_search import find
from bot.search.query import Order, Query
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway
from bot.store.personal_data import saved_by
from bot.subscriptions.feedback import feedback_in
from bot.subscriptions.picking import choose, prestige_reason
from bot.subscriptions.topics import Topic

_PICKS_REMEMBERED = 50
_SAVES_WEIGHED = 50
_SEARCHED = 10


def recommend(context: Context, request: Request, wanted: Recommend) -> Reply:
    snapshot, conversation = context.library.snapshot(), request.conversation
    query, unmet = supported(wanted.query, snapshot.catalogue)
    with context.database.read() as session:
        interests = [] if query.topic else topics_of_interest(session, request.person)
        saved = [row.paper_id for row in saved_by(session, request.person)]
        opinions = feedback_in(session, snapshot, request.channel).of
    saved_rows = list(rows_now(snapshot, saved).values())
    seen = [*rows_now(snapshot, conversation.picks).values(), *saved_rows]
    opinions = dict.fromkeys(saved_rows[:_SAVES_WEIGHED], 1.0) | opinions
    seed = f"{request.person.id} {context.clock().date()}"
    for names in (interests, [query.topic]):
        topics = [_topic(snapshot, replace(query, text=name, topic=name)) for name in names]
        if choices := topics and choose(snapshot, topics, wanted.count or 1, seed, seen, opinions):
            break
    else:
        scope = " · ".join(filter(None, [query.topic, query.filters.describe()]))
        return say("I have no paper left to recommend", f" on “{scope}”." if scope else ".")
    papers = snapshot.papers(choice.row for choice in choices)
    blocks: list[Block] = [*map(paragraph, unmet), paragraph(bold("My picks" if papers[1:] else "My pick"))]
    for number, (paper, choice) in enumerate(zip(papers, choices, strict=False), 1):
        # A person's interests are not named where others read along.
        is_secret = choice.topic in interests and not request.channel.direct
        topic = "fits your interests" if is_secret else choice.topic and f"on “{choice.topic}”"
        liked = "close to papers that were liked or saved" if choice.after is not None else ""
        reasons = "; ".join(filter(None, [topic, query.filters.describe(), liked, prestige_reason(paper)]))
        if len(papers) <= cards.MOST_CARDS:
            blocks += [cards.card(paper), cards.card_buttons(paper)]
        else:
            blocks.append(cards.line(number, paper, takeaway(paper)))
        blocks += [note(f"Why this one: {reasons}.")] if reasons else []
    ids = [paper.id for paper in papers]
    picks = (*ids, *conversation.picks)[:_PICKS_REMEMBERED]
    return Reply(
        tuple(blocks),
        conversation=conversation.listing(Stage.PICK, ids, wanted, next_page=wanted, picks=picks),
    )


def _topic(snapshot: IndexSnapshot, query: Query) -> Topic:
    rows = topic_rows(snapshot, query)
    # A wish in a sentence is no field with members, but a search can still meet it.
    if not len(rows) and query.topic and (results := find(snapshot, query, _SEARCHED)).confident:
        rows = snapshot.catalogue.rows_of(paper.id for paper in results.papers[: results.length])
    if query.order is Order.NEWEST and len(rows):
        years = snapshot.catalogue.facts["year"][rows]
        rows = rows[years == np.max(years)]
    return Topic(query.topic, rows)
