"""Who sees an added paper, and who can go on from a private reply."""

from dataclasses import replace

import pytest
from sqlmodel import update

from bot.chat.request import Kind, Request
from bot.store.scope import Readers
from bot.store.tables.library import AddedPaper
from tests.harness.pdfs import another
from tests.harness.replies import button_labelled, controls, words
from tests.privacy import community as rooms
from tests.privacy.community import ANN, BEN, CAI, DEE, ELI, GENERAL, PARTNERS, REVIEWERS, dm_of

DRAFT = another("Quillwort")
REVISED = replace(DRAFT, pages=[[each.replace("Adafactor", "Lion") for each in page] for page in DRAFT.pages])


def finds(lab, person, room):
    return DRAFT.title in words(lab.command(person, room, "/paper Telling the Age of Lanterns").reply)


def push(lab, person, shown, label):
    return lab.push(person, shown, button_labelled(shown.reply, label))


@pytest.mark.parametrize(
    ("added_in", "audience", "seen_in"),
    [
        (GENERAL, "this workspace", {"C1", "C2", "G1", "DU1", "DU2", "DU3"}),
        (REVIEWERS, "this channel", {"C2"}),
        (rooms.GROUP_DM, "this channel", {"G1"}),
        (PARTNERS, "this channel", {"C3"}),
        (rooms.LOBBY, "this server", {"901", "902", "903", "904"}),
        (rooms.STAFF, "this channel", {"902", "903"}),
        (rooms.STAFF_THREAD, "this channel", {"902", "903"}),
        (rooms.PRIVATE_THREAD, "this channel", {"904"}),
    ],
    ids=lambda value: value.channel.id if isinstance(value, rooms.Room) else "",
)
def test_a_file_shows_only_where_it_was_added(lab, added_in, audience, seen_in):
    lab.mention(ANN, PARTNERS, "hello")
    assert f"Added 1 paper for {audience}." in words(lab.upload(added_in.members[0], added_in, DRAFT).reply)
    found = {
        (room.channel.workspace, room.channel.id)
        for room in (*rooms.SLACK_ROOMS, *rooms.DISCORD_ROOMS)
        for person in room.members
        if finds(lab, person, room)
    }
    assert found == {(added_in.channel.workspace, channel) for channel in seen_in}


def test_an_adapter_that_tells_nothing_gives_no_rights_and_the_narrowest_audience(lab, archive):
    def bare(command, text):
        request = Request(kind=Kind.COMMAND, person=ANN, channel=GENERAL.channel, command=command, text=text)
        return lab.chat.handle(request)

    assert "Only a moderator" in words(bare("paper", "settings private on"))
    assert "needs the Manage Channels permission" in words(bare("daily", "subscribe 09:00 UTC"))
    added = lab.late.wait_for(bare("paper", f"arxiv.org/abs/{archive.publish(DRAFT)}").waiting, lab.tasks)
    assert "for this channel" in words(added)
    assert not finds(lab, BEN, REVIEWERS)


@pytest.mark.parametrize("button", ["Share", "Nominate"])
def test_a_paper_from_a_dm_goes_to_a_channel_only_after_a_question(lab, button):
    lab.upload(ANN, dm_of(ANN), DRAFT)
    card = lab.command(ANN, REVIEWERS, f"/paper {DRAFT.title}")
    card = push(lab, ANN, card, "Abstract") if button == "Nominate" else card
    question = push(lab, ANN, card, button)
    assert question.is_private
    assert f"“{DRAFT.title}” is private. Share with this channel?" in words(question.reply)
    push(lab, ANN, question, "Keep private")
    assert not finds(lab, BEN, REVIEWERS)

    done = push(lab, ANN, push(lab, ANN, card, button), "Share with this channel")
    assert done.is_private == (button == "Nominate")
    assert finds(lab, BEN, REVIEWERS)
    assert not finds(lab, BEN, GENERAL)
    assert finds(lab, ANN, dm_of(ANN))
    assert (DRAFT.title in words(lab.command(BEN, REVIEWERS, "/daily queue").reply)) == (button == "Nominate")


def test_an_answer_from_a_private_file_of_a_known_paper_is_shared_only_after_a_question(lab, archive):
    lab.command(BEN, GENERAL, f"/paper arxiv.org/abs/{archive.publish(DRAFT)}")
    lab.upload(ANN, dm_of(ANN), DRAFT)
    assert not push(lab, ANN, lab.command(ANN, GENERAL, f"/paper {DRAFT.title}"), "Share").is_private
    answer = lab.command(ANN, GENERAL, "/paper which optimizer does Quillwort use?")
    assert "is private. Share with this workspace?" in words(push(lab, ANN, answer, "Share").reply)


def test_only_whoever_added_a_private_paper_can_take_it_elsewhere(lab):
    push(lab, BEN, lab.upload(ANN, REVIEWERS, DRAFT), "Save")
    card = push(lab, BEN, lab.command(BEN, GENERAL, "/saved"), "Open a paper 1.")
    assert DRAFT.title in words(card.reply)
    assert "only whoever added it" in words(push(lab, BEN, card, "Share").reply)
    paper_id = card.reply.papers()[0].id
    assert "only whoever added it" in words(lab.push(BEN, card, f"1:shareagain:{paper_id}").reply)
    assert not finds(lab, CAI, GENERAL)


def test_a_moderator_takes_a_shared_paper_out_of_the_server_but_not_from_its_owner(lab):
    lab.upload(DEE, dm_of(DEE), DRAFT)
    question = push(lab, DEE, lab.command(DEE, rooms.LOBBY, f"/paper {DRAFT.title}"), "Share")
    abstract = push(lab, ELI, push(lab, DEE, question, "Share with this server"), "Abstract")
    push(lab, ELI, push(lab, ELI, abstract, "Delete from the library"), "Remove it")
    assert not finds(lab, ELI, rooms.LOBBY)
    assert finds(lab, DEE, dm_of(DEE))


def test_a_colleagues_file_of_the_same_paper_replaces_nobodys_text(lab):
    lab.upload(ANN, GENERAL, DRAFT)
    assert "Lion" in words(lab.upload(BEN, GENERAL, REVISED, "which optimizer?").reply)
    push(lab, BEN, lab.command(BEN, GENERAL, "/saved delete"), "Delete everything")
    assert "Adafactor" in words(lab.command(CAI, GENERAL, "/paper which optimizer does Quillwort use?").reply)


@pytest.fixture
def saved(lab):
    """The title that Ann has been shown on her list, privately, in a thread about other papers."""
    card = lab.command(ANN, dm_of(ANN), "/paper Violins1x")
    push(lab, ANN, card, "Save")
    lab.mention(BEN, GENERAL, "papers on pottery")
    listing = lab.mention(ANN, GENERAL, "what have I saved")
    assert listing.is_private
    return card.reply.papers()[0].title


@pytest.mark.parametrize("between", ["thanks", "help", "papers on bees"])
@pytest.mark.parametrize("follow_up", ["summarize them", "the first one", "the previous one", "cite them"])
def test_nobody_else_goes_on_from_a_private_reply(lab, saved, between, follow_up):
    assert not lab.mention(ANN, GENERAL, between).is_private
    answer = lab.mention(BEN, GENERAL, follow_up)
    assert saved not in repr(answer.reply)


def test_its_asker_does_in_private(lab, saved):
    lab.mention(ANN, GENERAL, "thanks")
    lab.mention(BEN, GENERAL, "thanks")
    answer = lab.mention(ANN, GENERAL, "the first one")
    assert answer.is_private
    assert saved in words(answer.reply)
    assert "Pottery" in words(lab.mention(BEN, GENERAL, "the first one").reply)


def test_sharing_one_paper_of_a_private_list_does_not_share_the_list(lab, saved):
    push(lab, ANN, lab.command(ANN, dm_of(ANN), "/paper Pottery0x"), "Save")
    lab.mention(ANN, GENERAL, "what have I saved")
    posted = push(lab, ANN, lab.mention(ANN, GENERAL, "the first one"), "Share")
    assert not posted.is_private
    assert saved not in repr(lab.mention(BEN, GENERAL, "the second one").reply)


def test_a_private_reply_that_tells_nothing_new_leaves_the_thread_open(lab):
    listed = lab.mention(ANN, GENERAL, "papers on pottery").reply.papers()
    assert lab.mention(ANN, GENERAL, "save the second one").is_private
    answer = lab.mention(ANN, GENERAL, "who wrote it?")
    assert not answer.is_private
    assert answer.reply.papers() == [listed[1]]
    assert "Undo" not in controls(answer.reply)


def test_an_answer_that_waited_for_a_text_stays_as_private_as_its_question(lab, archive):
    card = lab.command(ANN, dm_of(ANN), f"/paper arxiv.org/abs/{archive.publish(DRAFT)}")
    push(lab, ANN, card, "Save")
    lab.mention(ANN, GENERAL, "what have I saved")
    before = len(lab.shown)
    assert "Adafactor" in words(lab.mention(ANN, GENERAL, "which optimizer does the first one use?").reply)
    assert [shown.is_private for shown in lab.shown[before:]] == [True, True]


@pytest.mark.parametrize("line", [f"/daily nominate {DRAFT.title}", "/daily status"])
def test_a_command_finds_out_that_a_channel_has_outsiders(lab, line):
    lab.upload(ANN, GENERAL, DRAFT)
    lab.command(ANN, replace(PARTNERS, readers=Readers.WORKSPACE), "/daily subscribe 07:00 UTC lanterns")
    lab.command(ANN, PARTNERS, line)
    lab.command(ANN, PARTNERS, "/daily add 07:30 UTC queue")
    before = len(lab.shown)
    lab.next_day([PARTNERS])
    assert len(lab.shown) == before + 2
    assert DRAFT.title not in repr(lab.shown[before:])


def test_a_revision_in_a_dm_leaves_the_text_that_a_queue_holds(lab):
    lab.upload(ANN, GENERAL, DRAFT)
    lab.command(BEN, GENERAL, f"/daily nominate {DRAFT.title}")
    with lab.database.write() as session:
        session.exec(update(AddedPaper).values(owner=ANN.owner, is_withdrawn=True))
    lab.upload(ANN, dm_of(ANN), REVISED)
    lab.mention(BEN, GENERAL, "show the queue")
    assert "Adafactor" in words(lab.mention(BEN, GENERAL, "which optimizer does the first one use?").reply)


def test_a_shared_paper_that_is_removed_leaves_the_queue_too(lab):
    lab.upload(DEE, dm_of(DEE), DRAFT)
    push(lab, DEE, lab.command(DEE, rooms.LOBBY, f"/daily nominate {DRAFT.title}"), "Share with")
    lab.mention(ELI, rooms.LOBBY, DRAFT.title)
    question = lab.mention(ELI, rooms.LOBBY, "remove this paper from the library")
    assert "still has it" in words(push(lab, ELI, question, "Remove it").reply)
    assert "is empty" in words(lab.command(ELI, rooms.LOBBY, "/daily queue").reply)


def test_removing_a_channels_copy_leaves_ones_own(lab):
    lab.upload(ANN, dm_of(ANN), REVISED)
    lab.upload(ANN, GENERAL, DRAFT)
    abstract = push(lab, ANN, lab.command(ANN, GENERAL, "/paper Quillwort"), "Abstract")
    push(lab, ANN, push(lab, ANN, abstract, "Delete from the library"), "Remove it")
    assert finds(lab, ANN, dm_of(ANN))
    assert not finds(lab, BEN, GENERAL)


def test_ones_own_copy_can_be_shared_though_a_colleagues_is_saved(lab, archive):
    link = f"/paper arxiv.org/abs/{archive.publish(DRAFT)}"
    push(lab, BEN, lab.command(ANN, REVIEWERS, link), "Save")
    lab.command(BEN, dm_of(BEN), link)
    question = push(lab, BEN, lab.command(BEN, GENERAL, "/paper Quillwort"), "Share")
    assert not push(lab, BEN, question, "Share with").is_private


def test_a_command_that_finds_and_shares_posts_only_what_is_shared(lab):
    posted = lab.command(ANN, GENERAL, "/paper show me Violins1x and share it with the channel")
    assert posted.reply.intent.endswith("+share")
    assert not posted.is_private
    assert len(posted.reply.papers()) == 1


def test_an_overview_of_private_papers_is_not_posted(lab):
    lab.upload(ANN, dm_of(ANN), DRAFT)
    assert push(lab, ANN, lab.command(ANN, GENERAL, "/area lanterns"), "Share").is_private
