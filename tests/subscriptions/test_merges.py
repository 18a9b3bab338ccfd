"""What was stored under two papers' ids holds when they turn out to be one."""

from dataclasses import replace

import pytest

from tests.harness.made_up import paper
from tests.harness.replies import controls, words
from tests.harness.talk import ANN, BEN, HERE

pytestmark = pytest.mark.both_databases


def test_votes_saves_nominations_and_history_follow_a_merge(lab):
    published = paper("cheese", 50, award="Best Paper", doi="10.1234/cheese")
    preprint = replace(
        published, title="Rinds Revisited", arxiv_id="2101.00001", doi=None, venue=None, award=None
    )
    lab.load([published, preprint], "two")
    lab.ask("/daily subscribe")
    lab.days(1)
    (post,) = lab.posts[HERE]
    ids = [lab.id_of("Cheese50x"), lab.id_of("Rinds Revisited")]
    for paper_id, person in zip(ids, (ANN, BEN), strict=True):
        lab.press(f"1:save:{paper_id}")
        lab.press(f"1:nominate:{paper_id}", HERE, person)
        lab.press(f"1:vote:other:{paper_id}:up", HERE, person)

    lab.load([replace(published, arxiv_id=preprint.arxiv_id)], "link")
    assert lab.library.paper(ids[0]) == lab.library.paper(ids[1])
    assert "Your reading list · 1 paper" in lab.say("/saved")
    assert "Reading queue · 1 paper" in lab.say("/daily queue")
    assert "2 votes" in lab.say("/daily queue")
    assert "👍 2 👎 0" in lab.say("/daily history")
    assert {"👍 1", "👎 1"} <= set(controls(lab.click(post, "👎", HERE, BEN)))
    assert "already" in words(lab.press(f"1:save:{ids[1]}"))
    assert "is empty" in lab.say("/saved remove 1")
    assert "is empty" in lab.say("/daily drop 1")
    lab.days(3)
    assert not any(lab.library.paper(ids[0]).id in post.conversation.papers for post in lab.posts[HERE][1:])
