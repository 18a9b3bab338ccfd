from concurrent.futures import ThreadPoolExecutor, wait

from bot.request_priority import Foreground
from tests.harness.reading import Lab
from tests.harness.talk import HERE


def test_a_post_waits_until_the_person_is_answered(database, tmp_path):
    lab = Lab(database, tmp_path, foreground=Foreground(head_start=600))
    lab.ask("/daily subscribe 09:00 UTC")
    with ThreadPoolExecutor() as pool:
        with lab.backend.foreground.answering():
            posting = pool.submit(lab.at, "03-02 09:00")
            assert not wait([posting], 0.5).done
            assert not lab.posts[HERE]
        posting.result(60)
    assert len(lab.posts[HERE]) == 1


def test_a_request_that_never_ends_holds_up_no_post(database, tmp_path):
    lab = Lab(database, tmp_path)
    lab.ask("/daily subscribe 09:00 UTC")
    with lab.backend.foreground.answering():
        lab.at("03-02 09:00")
    assert len(lab.posts[HERE]) == 1
