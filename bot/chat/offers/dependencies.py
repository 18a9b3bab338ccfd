"""The state that each action depends on. Where an action names no item exactly, that is all of a kind."""

from collections.abc import Sequence
from dataclasses import fields

from bot.intents import actions
from bot.intents.actions import Mode, Which
from bot.intents.intent import ById, Intent, PaperRef
from bot.tools.actor import Actor
from bot.tools.offer_state import StateKind, Subject, all_exist

_POSTS_AND_ALERTS = [Subject(StateKind.SUBSCRIPTIONS), Subject(StateKind.FOLLOWS)]


def subjects_of(intent: Intent, actor: Actor) -> list[Subject]:
    match intent:
        case actions.Subscribe(args, mode) if mode is not Mode.ADD and args.number is not None:
            return [Subject(StateKind.SUBSCRIPTIONS, str(args.number))]
        case actions.Subscribe() | actions.Widen():
            return [Subject(StateKind.SUBSCRIPTIONS)]
        case actions.PausePosts(which) | actions.ResumePosts(which) | actions.Unsubscribe(which):
            return _subscriptions(which)
        case actions.StopAll():
            return _POSTS_AND_ALERTS
        case actions.FollowTopics(topics):
            return _topics(StateKind.FOLLOWS, [followed.label for followed in topics])
        case actions.Unfollow(which):
            return _exactly(actor, _topics(StateKind.FOLLOWS, [which.topics])) or _POSTS_AND_ALERTS
        case actions.Nominate(papers):
            return _known_papers(StateKind.QUEUE, papers)
        case actions.DropFromQueue(papers):
            return _papers(StateKind.QUEUE, papers)
        case actions.MarkDiscussed(paper):
            return _papers(StateKind.QUEUE, [paper])
        case actions.QueueVote(paper):
            return _papers(StateKind.QUEUE_VOTES, [paper])
        case actions.RatePaper(paper):
            return _papers(StateKind.RATINGS, [paper])
        case actions.Save(papers):
            return _known_papers(StateKind.SAVED, papers)
        case actions.Unsave(papers):
            return _papers(StateKind.SAVED, papers)
        case actions.AddInterests(topics):
            return _topics(StateKind.INTERESTS, topics)
        case actions.DropInterests(topics):
            return _exactly(actor, _topics(StateKind.INTERESTS, topics)) or [Subject(StateKind.INTERESTS)]
        case actions.ChangeSettings():
            changed = [field.name for field in fields(intent) if getattr(intent, field.name) is not None]
            return [Subject(StateKind.SETTINGS, name) for name in changed]
        case actions.RemovePaper(paper):
            # Any other reference leads to a question first.
            return _known_papers(StateKind.ADDED_PAPERS, [paper])
        case actions.GivePapers(ids):
            return [Subject(StateKind.ADDED_PAPERS, paper_id) for paper_id in ids]
        case actions.ForgetMe(confirmed=True):
            return [Subject(StateKind.OWN_DATA)]
        case actions.ForgetMe() | actions.Confirm():
            # The one asks first, and the other has subjects of its own.
            return []
        case actions.AddFiles() | actions.LookUpOnArxiv() | actions.LoadSource() | actions.RemoveReply():
            # They overwrite nothing that anyone has set in chat.
            return []
        case actions.IssueToken() | actions.RevokeToken():
            # Only a command asks for them, so they are never offered.
            return []
        case actions.Action():
            raise TypeError(f"subjects_of must say what {type(intent).__name__} depends on")
    return []


def _subscriptions(which: Which) -> list[Subject]:
    if which.number is None:
        return _POSTS_AND_ALERTS
    return [Subject(StateKind.SUBSCRIPTIONS, str(which.number))]


def _topics(kind: StateKind, topics: Sequence[str]) -> list[Subject]:
    return [Subject(kind, topic.lower()) for topic in topics]


def _exactly(actor: Actor, subjects: list[Subject]) -> list[Subject]:
    """None of them unless all exist, as other words are matched loosely."""
    if all_exist(actor, subjects):
        return subjects
    return []


def _papers(kind: StateKind, papers: Sequence[PaperRef]) -> list[Subject]:
    if all(isinstance(paper, ById) for paper in papers):
        return _known_papers(kind, papers)
    return [Subject(kind)]


def _known_papers(kind: StateKind, papers: Sequence[PaperRef]) -> list[Subject]:
    return [Subject(kind, paper.id) for paper in papers if isinstance(paper, ById)]
