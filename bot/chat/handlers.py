"""Which handler carries out each intent, however it was asked for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.chat import clarification, help_texts, moderation, small_talk, welcome
from bot.chat.adding import conferences, papers, sharing
from bot.chat.area import topic as area
from bot.chat.area import trends
from bot.chat.daily import digest, following, post, queue, status, stopping, subscribing
from bot.chat.paper import answer_replies, citing, paper_cards, recommending, search_results
from bot.chat.paper_references import papers_of
from bot.chat.reply import Placement, Reply, paragraph
from bot.chat.request import Request
from bot.chat.saved import access_tokens, interests, personal_data, reading_list
from bot.errors import PaperbotError
from bot.intents import actions, intent
from bot.intents.conversation import Conversation
from bot.intents.intent import ById, Export, Intent, Overview, Picture, Share, Show
from bot.tools.actor import Actor
from bot.tools.workspace_settings import require_public_replies

# A PaperbotError that it raises becomes the reply.
Handler = Callable[[Actor, Request, Any], Reply]


def _share(actor: Actor, request: Request, share: Share) -> Reply:
    require_public_replies(actor)
    if question := sharing.ask_before_giving(actor, request, share):
        return question
    if isinstance(share.of, Show):
        shown = papers_of(actor, request.conversation, share.of.papers)
        share = replace(share, of=Show(tuple(ById(paper.id) for paper in shown)))
    if request.is_confidential:
        # Only this one reply is shared, and not the list that it came from.
        request = replace(request, conversation=Conversation())
    if isinstance(share.of, Show | Overview):
        reply = HANDLERS[type(share.of)](actor, request, share.of)
    else:
        reply = answer_replies.shared(actor, request, share)
    if isinstance(share.of, Overview) and share.of.query.topic and not reply.papers():
        raise PaperbotError("This channel sees no paper on that. To share a private one, use its own card.")
    return replace(reply, placement=Placement.PUBLIC, conversation=reply.conversation or request.conversation)


def _nominate(actor: Actor, request: Request, wanted: actions.Nominate) -> Reply:
    return sharing.ask_before_giving(actor, request, wanted) or queue.nominate(actor, request, wanted)


def _picture(actor: Actor, request: Request, picture: Picture) -> Reply:
    files = HANDLERS[type(picture.of)](actor, request, picture.of).files
    return Reply((paragraph("Here is the chart." if files else "There is no chart for that now."),), files)


def _export(actor: Actor, request: Request, export: Export) -> Reply:
    if isinstance(export.of, Overview):
        return area.export(actor, export.of, export.format)
    return search_results.export(actor, export.of, export.format)


_FOR_CHANNEL: dict[type[Intent], Handler] = {
    intent.Home: welcome.home,
    actions.Today: post.today,
    actions.History: status.history,
    actions.Status: status.status,
    actions.Subscribe: subscribing.subscribe,
    actions.PausePosts: stopping.pause,
    actions.ResumePosts: stopping.resume,
    actions.Unsubscribe: stopping.unsubscribe,
    actions.StopAll: stopping.stop_all,
    actions.FollowTopics: following.follow,
    actions.Unfollow: stopping.unfollow,
    actions.Nominate: _nominate,
    actions.DropFromQueue: queue.drop,
    actions.MarkDiscussed: queue.mark_discussed,
    actions.ShowQueue: queue.show,
    actions.ShowDiscussed: queue.discussed,
}

HANDLERS: dict[type[Intent], Handler] = {
    intent.Find: search_results.find_papers,
    intent.Show: paper_cards.show,
    intent.Abstract: paper_cards.abstract,
    intent.Similar: paper_cards.similar,
    intent.Ask: answer_replies.answer,
    intent.Research: answer_replies.answer,
    intent.Summarize: answer_replies.answer,
    intent.LookUp: answer_replies.answer,
    intent.Compare: answer_replies.answer,
    intent.Count: answer_replies.answer,
    intent.TopAuthors: answer_replies.answer,
    intent.Overview: area.overview,
    intent.Trend: trends.trend,
    intent.Cite: citing.cite,
    intent.Export: _export,
    intent.Share: _share,
    intent.Coverage: help_texts.show_coverage,
    intent.AddPaper: conferences.explain,
    intent.Mentions: answer_replies.answer,
    intent.Hello: welcome.hello,
    intent.Picture: _picture,
    actions.AddFiles: papers.add_files,
    actions.LookUpOnArxiv: papers.look_up,
    actions.RemovePaper: papers.remove,
    actions.GivePapers: sharing.give,
    actions.LoadSource: conferences.load,
    actions.AwaitIndexing: conferences.await_indexing,
    intent.Help: help_texts.show_help,
    intent.SmallTalk: small_talk.reply_to,
    intent.Clarify: clarification.clarify,
    actions.Recommend: recommending.recommend,
    actions.Save: reading_list.save,
    actions.Unsave: reading_list.unsave,
    actions.ShowSaved: reading_list.show,
    actions.ExportSaved: reading_list.export,
    actions.Calendar: reading_list.calendar,
    actions.RecommendFromSaved: reading_list.recommendations,
    actions.AddInterests: interests.add,
    actions.DropInterests: interests.drop,
    actions.ShowInterests: interests.show,
    actions.IssueToken: access_tokens.issue,
    actions.RevokeToken: access_tokens.revoke,
    actions.ShowData: personal_data.show,
    actions.ForgetMe: personal_data.forget_me,
    actions.RatePaper: post.rate,
    actions.QueueVote: queue.vote,
    actions.Widen: subscribing.widen,
    actions.ExportDigest: digest.export_digest,
    actions.ShowSettings: moderation.show_settings,
    actions.ChangeSettings: moderation.change_settings,
    actions.RemoveReply: moderation.remove_reply,
    **_FOR_CHANNEL,
}

# What these show or store, the whole channel sees.
SEEN_BY_CHANNEL = frozenset(
    {*_FOR_CHANNEL, Share, actions.RatePaper, actions.QueueVote, actions.Widen, actions.GivePapers}
)
