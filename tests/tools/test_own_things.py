"""The tools for a person's list, interests and added papers, called as a model would call them."""

from dataclasses import replace

import pytest

from bot.search.query import Query
from bot.tools import reading_list
from bot.tools.actor import Actor
from bot.tools.adding import add_papers
from bot.tools.interests import update_interests
from bot.tools.personal_data import get_personal_data
from bot.tools.reading_list import get_reading_list, save_papers, unsave_papers
from bot.tools.recommendations import recommend_papers
from bot.tools.refusals import InvalidArgument, NotAllowed, NotFound
from bot.tools.removing import remove_paper
from bot.tools.sharing import Audience, gift_needed, give_papers
from bot.tools.slow_work import Pending
from bot.tools.workspace_settings import change_settings, get_settings
from tests.harness import made_up
from tests.harness.library import add_for
from tests.harness.pdfs import another
from tests.harness.reading import Lab
from tests.harness.talk import ANN, BEN, DM, HERE, Asker

pytestmark = pytest.mark.both_databases


def actor_in(lab, channel=DM, person=ANN, **more):
    return Actor(backend=lab.backend, person=person, channel=channel, **more)


@pytest.fixture
def lab(database, tmp_path):
    return Lab(database, tmp_path)


def ids_of(recommendations):
    return [pick.paper.id for pick in recommendations.papers]


def test_saving_and_unsaving_return_the_new_state(lab):
    ann = actor_in(lab)
    first, second = lab.id_of("Cheese1x"), lab.id_of("Cheese2x")
    save_papers(ann, [first])
    lab.wait(minutes=1)
    result = save_papers(ann, [first, second, second])
    assert [paper.id for paper in result.saved] == [second]
    assert [paper.id for paper in result.already_saved] == [first]
    assert result.total == 2
    page = get_reading_list(ann, limit=1, offset=1)
    assert (page.total, [entry.id for entry in page.entries]) == (2, [first])
    assert get_reading_list(actor_in(lab, person=BEN)).total == 0
    result = unsave_papers(ann, [first, "unknown"])
    assert [entry.id for entry in result.removed] == [first]
    assert (result.not_on_list, result.total) == (("unknown",), 1)


def test_a_save_that_is_refused_saves_nothing(lab, monkeypatch):
    ann = actor_in(lab)
    ids = [lab.id_of("Cheese1x"), lab.id_of("Cheese2x")]
    with pytest.raises(NotFound):
        save_papers(ann, [*ids, "unknown"])
    monkeypatch.setattr(reading_list, "MOST_SAVED", 1)
    with pytest.raises(NotAllowed, match="all it can"):
        save_papers(ann, ids)
    assert get_reading_list(ann).total == 0


def test_own_things_are_refused_where_others_read_along(lab):
    in_the_open = actor_in(lab, HERE)
    paper_id = lab.id_of("Cheese1x")
    calls = [
        lambda: get_reading_list(in_the_open),
        lambda: save_papers(in_the_open, [paper_id]),
        lambda: unsave_papers(in_the_open, [paper_id]),
        lambda: update_interests(in_the_open, add=["pottery"]),
        lambda: recommend_papers(in_the_open, like_reading_list=True),
        lambda: get_personal_data(in_the_open),
    ]
    for call in calls:
        with pytest.raises(NotAllowed, match="private"):
            call()


def test_interests_change_together_or_not_at_all(lab):
    ann = actor_in(lab)
    ten = [f"topic {number}" for number in range(10)]
    update_interests(ann, add=ten)
    with pytest.raises(NotAllowed, match="10 interests"):
        update_interests(ann, add=["pottery", "sailing"], remove=["topic 0"])
    with pytest.raises(NotFound, match="topic 9"):
        update_interests(ann, remove=["topic 0", "pottery"])
    for unusable in ([], [" \0"], ["x" * 101]):
        with pytest.raises(InvalidArgument):
            update_interests(ann, add=unusable)
    assert get_reading_list(ann).interests == tuple(ten)
    update = update_interests(ann, add=["pottery", "Topic 1"], remove=["TOPIC 0"])
    assert (update.added, update.removed, len(update.interests)) == (("pottery",), ("topic 0",), 10)


def test_a_recommendation_names_an_interest_only_in_a_dm(lab):
    update_interests(actor_in(lab), add=["pottery"])
    [in_dm] = recommend_papers(actor_in(lab), limit=1).papers
    [in_channel] = recommend_papers(actor_in(lab, HERE), limit=1).papers
    assert (in_dm.topic, in_dm.fits_interests) == ("pottery", True)
    assert (in_channel.topic, in_channel.fits_interests) == (None, True)


def test_papers_like_the_list_leave_out_what_is_saved_or_excluded(lab):
    ann = actor_in(lab)
    with pytest.raises(NotFound, match="no papers to go by"):
        recommend_papers(ann, like_reading_list=True)
    with pytest.raises(InvalidArgument, match="not both"):
        recommend_papers(ann, Query("pottery", "pottery"), like_reading_list=True)
    saved = lab.id_of("Cheese1x")
    save_papers(ann, [saved])
    first = recommend_papers(ann, like_reading_list=True)
    more = recommend_papers(ann, like_reading_list=True, exclude_ids=ids_of(first))
    assert len({saved, *ids_of(first), *ids_of(more)}) == 7
    assert "Cheese1x" in first.papers[0].because_saved


def test_adding_is_pending_and_needs_a_known_archive(lab):
    offline = actor_in(lab)
    ann = replace(offline, backend=replace(lab.backend, fetches=True))
    with pytest.raises(Pending) as pending:
        add_papers(ann, ["https://arxiv.org/pdf/2401.00001v2", "2401.00001"])
    [task] = pending.value.tasks
    assert (task.references, task.owner) == (("arxiv:2401.00001",), ANN.owner)
    with pytest.raises(InvalidArgument, match="Give a DOI"):
        add_papers(ann, ["2401.00001", "a paper about bees"])
    with pytest.raises(NotAllowed, match="fetching off"):
        add_papers(offline, ["2401.00001"])


def test_only_whoever_added_a_paper_gives_it_away_or_deletes_it(lab):
    [paper_id] = add_for(lab.library, DM, ANN, another("Quillwort")).papers
    ann = actor_in(lab, HERE, is_alone=True, lookups=Asker(moderator=False))
    ben = replace(ann, person=BEN)
    with pytest.raises(NotFound):
        remove_paper(ben, paper_id)
    with pytest.raises(NotAllowed):
        give_papers(ben, [paper_id])

    gift = gift_needed(ann, [paper_id], quotes_texts=False)
    assert (gift.ids, gift.audience) == ((paper_id,), Audience.WORKSPACE)
    give_papers(ann, gift.ids, gift.owner)
    assert gift_needed(ann, [paper_id], quotes_texts=True) is None
    with pytest.raises(NotAllowed, match="whoever added"):
        remove_paper(ben, paper_id)
    assert not remove_paper(replace(ben, lookups=Asker(moderator=True)), paper_id).is_deleted
    assert remove_paper(actor_in(lab), paper_id).is_deleted
    with pytest.raises(NotAllowed, match="not added in chat"):
        remove_paper(ann, lab.id_of("Cheese1x"))


def test_an_actor_without_rights_changes_no_settings(lab):
    with pytest.raises(NotAllowed):
        change_settings(actor_in(lab, HERE), private_only=True)
    assert not get_settings(actor_in(lab, HERE)).private_only


def test_recommendations_take_turns_among_interests(lab):
    ann = actor_in(lab)
    lab.load([made_up.paper("cheese", number, track="oral") for number in range(20, 26)])
    update_interests(ann, add=["cheese", "violins"])
    topics = [pick.topic for pick in recommend_papers(ann, limit=4).papers]
    assert sorted(topics[:2]) == sorted(topics[2:]) == ["cheese", "violins"]
