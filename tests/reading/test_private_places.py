"""Each platform says who reads a channel in its own way. These go through its real client."""

from dataclasses import replace

import pytest

from tests.end_to_end.scenes import make_due, new_user, subscribe
from tests.harness.pdfs import another, pdf_of


def private_place(bot, user, kind):
    if kind in ("discord channel", "discord thread"):
        parent = user.room if kind == "discord thread" else None
        return replace(user, room=bot.discord.room(user.workspace, parent=parent, private=True))
    inside = user.next_door()
    room = bot.slack.room(inside.channel, inside.workspace)
    room.private = kind == "slack channel"
    room.is_group_dm = kind == "slack group"
    room.is_external = kind == "slack connect"
    return inside


def finds(user, paper):
    return paper.title in user.command(f"/paper {paper.authors[0]}").text


@pytest.mark.parametrize(
    "kind", ["slack channel", "slack group", "slack connect", "discord channel", "discord thread"]
)
def test_a_pdf_in_a_private_place_stays_there(bot, kind):
    outside = new_user(bot, kind.split()[0])
    inside, paper = private_place(bot, outside, kind), another(f"Closed{kind.title().replace(' ', '')}")
    added = inside.until(paper.title, lambda: inside.write("", file=("draft.pdf", pdf_of(paper))))
    assert "for this channel" in added.text
    assert finds(inside.colleague(), paper)
    assert not finds(outside, paper)
    assert not finds(outside.in_dm(), paper)


def test_an_open_thread_of_a_private_discord_channel_is_that_channel(bot, archive):
    outside = new_user(bot, "discord")
    inside, paper = private_place(bot, outside, "discord channel"), another("Threaded")
    in_thread = replace(inside, room=bot.discord.room(parent=inside.room))
    in_thread.until(paper.title, lambda: in_thread.command(f"/paper arxiv.org/abs/{archive.publish(paper)}"))
    assert finds(inside, paper)
    assert not finds(outside, paper)


def test_a_command_in_a_slack_channel_that_is_hidden_from_the_bot_adds_only_there(bot, archive):
    outside = new_user(bot, "slack")
    inside, paper = private_place(bot, outside, "slack channel"), another("Unjoined")
    bot.slack.room(inside.channel).member = False
    inside.until(paper.title, lambda: inside.command(f"/paper arxiv.org/abs/{archive.publish(paper)}"))
    assert finds(inside, paper)
    assert not finds(outside, paper)


def test_another_organisation_does_not_see_the_workspaces_papers(bot):
    ours, paper = new_user(bot, "slack"), another("Inhouse")
    ours.until(paper.title, lambda: ours.write("", file=("draft.pdf", pdf_of(paper))))
    assert paper.title in ours.next_door().say(paper.authors[0]).text
    assert paper.title not in private_place(bot, ours, "slack connect").say(paper.authors[0]).text


def test_a_slack_dm_with_a_colleague_is_no_dm_with_the_bot(bot):
    ann = replace(new_user(bot, "slack"), channel="DCOLLEAGUES")
    ann.click(ann.command("/paper TideNet"), "Save")
    assert "TideNet" in ann.command("/saved").text
    assert "TideNet" not in ann.colleague().command("/paper summarize them").text


def test_a_private_reply_is_not_passed_on_by_a_thank_you(user):
    user.click(user.command("/paper TideNet"), "Save")
    hello = user.say("hello")
    user.write("what have I saved", under=hello)
    # Discord can only answer a mention privately by DM.
    user.wait(lambda: "Your reading list" in repr([*user.replies, *user.in_dm().replies]))
    thanks = user.say("thanks", under=hello)
    assert "TideNet" not in user.colleague().say("summarize them", under=thanks).text


def test_share_asks_before_a_paper_from_a_dm_goes_to_the_channel(user, platform):
    own, paper = user.in_dm(), another(f"Homely{platform}")
    own.until(paper.title, lambda: own.write("", file=("draft.pdf", pdf_of(paper))))
    question = user.click(user.command(f"/paper {paper.title}"), "Share")
    assert question.private
    assert "is private" in question.text
    assert not user.posts
    assert not finds(user.colleague(), paper)
    posted = user.click(question, "Share with")
    assert not posted.private
    assert paper.title in posted.text
    assert finds(user.colleague(), paper)


def test_a_channel_that_is_connected_later_gets_no_post_of_the_workspaces_papers(bot):
    user, paper = new_user(bot, "slack"), another("Unconnected", "zithers")
    user.until(paper.title, lambda: user.write("", file=("draft.pdf", pdf_of(paper))))
    subscriber = user.next_door()
    assert "1 paper fits" in subscribe(subscriber, topics="zithers").text
    bot.slack.room(subscriber.channel).is_external = True
    make_due(bot, subscriber)
    assert "no paper left" in subscriber.wait(lambda: subscriber.posts)[0].text


def test_a_question_that_discord_brings_by_dm_can_be_answered_there(bot):
    user, paper = new_user(bot, "discord"), another("Homeward")
    own = user.in_dm()
    own.click(own.until(paper.title, lambda: own.write("", file=("draft.pdf", pdf_of(paper)))), "Save")
    hello = user.say("hello")
    own.until("Your reading list", lambda: user.write("what have I saved", under=hello))
    question = own.until("is private", lambda: user.write("share the first one", under=hello))
    assert "with this server" in own.click(question, "Share with").text
    assert finds(user.colleague(), paper)
    question = own.until("Delete everything that", lambda: user.write("delete my data"))
    assert "Deleted" in own.click(question, "Delete everything").text
