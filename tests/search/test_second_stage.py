import pytest

from bot.models.lazy_loading import Provider
from bot.search.reranking import LARGER_MODEL, SecondStage
from tests.harness import made_up
from tests.harness.library import WordEmbedder, add, library_of
from tests.harness.parts import search

QUERY = "glaciers and their moraine"


class Opinionated(WordEmbedder):
    """To it, every query is the same text."""

    meant = ""

    def embed_query(self, text):
        return super().embed_query(self.meant if text.startswith(QUERY) else text)


@pytest.fixture
def larger():
    return Opinionated(f"{LARGER_MODEL}@1", width=256)


def order(database, folder, larger):
    """As a process that starts now finds them."""
    stage = larger and SecondStage(database, Provider(lambda: larger))
    return search(library_of(database, folder, second_stage=stage).snapshot(), QUERY, 5).papers


def test_the_larger_model_reranks_only_once_it_has_embedded_every_candidate(database, tmp_path, larger):
    add(database, made_up.papers(4))
    small = order(database, tmp_path, None)
    larger.meant, progress = small[1].passage, SecondStage(database, Provider(lambda: larger)).embed()
    assert [next(progress), next(progress)] == [(0, 24), (4, 24)]
    assert order(database, tmp_path, larger) == small
    list(progress)
    assert order(database, tmp_path, larger)[0] == small[1]
    assert order(database, tmp_path, None) == small


def test_no_search_loads_a_larger_model_that_has_embedded_nothing(database, tmp_path):
    stage = SecondStage(database, Provider(lambda: pytest.fail("it was loaded")))
    library = library_of(database, tmp_path, made_up.papers(2), second_stage=stage)
    assert search(library.snapshot(), QUERY, 5).papers[0].title.startswith("Glaciers")
