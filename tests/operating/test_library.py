import shutil
from contextlib import ExitStack, closing
from itertools import islice, product
from threading import Event

import pytest

from adapters.cli.background_model_loading import BackgroundProvider
from bot.ingest.loading import remove_source
from bot.ingest.sample import open_sample
from bot.models import lazy_loading
from bot.models.graph_cache import ModelUnavailable
from bot.models.lazy_loading import Provider
from bot.papers.record import Record
from bot.search.index.chroma import Chroma
from bot.search.library import Library
from bot.store.database import Database
from tests.harness.library import NOW, WordEmbedder, add
from tests.harness.parts import search
from tests.harness.servers import wait_until
from tests.operating.world import NEWCOMER, PAPERS, in_channel

QUERY, ANSWER = "footprints of gulls on sand", "Tide Tables from Gull Tracks"


@pytest.fixture
def start(database_url, tmp_path):
    """Opens the library as a new process would."""
    with ExitStack() as closing_all:

        def started(model=None, *, folder="index", chroma_url=None, **options):
            database = closing_all.enter_context(closing(Database(database_url)))
            given = model if isinstance(model, Provider) else Provider(lambda: model or WordEmbedder())
            chroma = Chroma(tmp_path / folder / "chroma", chroma_url, database.name)
            library = Library(database, tmp_path / folder, given, chroma=chroma, **options)
            return closing_all.enter_context(closing(library))

        yield started


def settle(library):
    """What the scheduler's jobs do."""
    library.embed()
    library.refresh()
    library.sync_chroma()
    return library


def first(library, query=QUERY):
    return search(library.snapshot(), query, 1).papers[0].title


def in_chroma(library):
    neighbours = library.snapshot().neighbours
    return (
        len(neighbours.row_of_hash) - len(neighbours.pending) if neighbours and library.chroma.in_step else 0
    )


def test_more_papers_than_chroma_takes_at_once(database, start):
    syllables = product("bdfgklmnprstvz", ["a", "o", "u"], "bdfgklmnprtvz", ["ar", "ok", "un", "ix"])
    words = ["".join(word) for word in islice(syllables, 0, None, 20)]
    titles = [" ".join(pair) for pair in islice(product(words, words), 5500)]
    add(database, [Record(title=f"{title} {number}") for number, title in enumerate(titles)])
    library = settle(start(WordEmbedder(width=16)))
    snapshot = library.snapshot()
    assert in_chroma(library) == 5500
    for row in (0, 5499):
        assert snapshot.catalogue.text_hashes[row] in library.chroma.nearest(snapshot.vectors.matrix[row], 10)


def test_an_interrupted_embedding_is_named_in_replies_and_resumes(database, start):
    add(database, [*(Record(title=f"Almanac {number}") for number in range(90)), *PAPERS])
    model = WordEmbedder()
    library = start(model)
    library.embed(lambda done, total: library.stop())
    library.close()

    library = start(model)
    said = in_channel(library).say(f"/paper {QUERY}")
    assert (ANSWER in said, "Still indexing (64 of 100 papers)" in said) == (True, True)
    assert "Still indexing" not in in_channel(settle(library)).say(f"/paper {QUERY}")
    assert len(model.embedded) == len(set(model.embedded)) == 100


def test_another_model_never_meets_the_vectors_of_the_last(database, start):
    add(database, PAPERS)
    settle(start()).close()
    changed = start(WordEmbedder("other@1", width=24))
    assert (changed.snapshot().vectors, first(changed)) == (None, ANSWER)
    assert "keywords only" in in_channel(changed).say(f"/paper {QUERY}")
    assert (settle(changed).snapshot().vectors.matrix.shape, in_chroma(changed)) == ((10, 24), 10)
    assert (first(changed), changed.snapshot().caveat) == (ANSWER, None)
    changed.close()
    back = WordEmbedder()
    assert (in_chroma(settle(start(back))), back.embedded) == (10, [])


@pytest.mark.parametrize("running", [True, False])
def test_a_deleted_index_is_built_again_without_embedding(database, start, tmp_path, running):
    add(database, PAPERS)
    model = WordEmbedder()
    library = settle(start(model))
    if not running:
        library.close()
    shutil.rmtree(tmp_path / "index")
    library = library if running else start(model)
    assert first(library) == ANSWER
    assert (in_chroma(settle(library)), len(model.embedded)) == (10, 10)
    assert (tmp_path / "index" / "chroma").exists()
    assert not start().chroma.worth_syncing()


def test_a_damaged_keyword_index_is_built_again(database, start, tmp_path, caplog):
    add(database, PAPERS)
    expected = search(settle(start()).snapshot(), QUERY, 5)
    files = sorted((tmp_path / "index").glob("keywords-*/*"))
    assert files
    for path in files:
        content = path.read_bytes()
        for harmed in (content[: len(content) // 2], content[:-9] + b"7" * 8 + content[-1:]):
            caplog.clear()
            path.write_bytes(harmed)
            assert search(start().snapshot(), QUERY, 5) == expected, path.name
            assert "damaged" in caplog.text, path.name


def test_without_its_model_search_is_by_keywords_and_says_so(database, start, monkeypatch):
    add(database, PAPERS)
    monkeypatch.setattr(lazy_loading, "_RETRY_SECONDS", 0)
    hub = []

    def load():
        if not hub:
            raise ModelUnavailable("Cannot fetch the model")
        return hub[0]

    bot = in_channel(settle(start(BackgroundProvider(load))))
    assert ANSWER in bot.say(f"/paper {QUERY}")
    assert "keywords only" in bot.say(f"/paper {QUERY}")
    assert bot.library.embedder.problem == "Cannot fetch the model"
    hub.append(WordEmbedder())
    wait_until(lambda: in_chroma(settle(bot.library)) == 10)
    assert "keywords only" not in bot.say(f"/paper {QUERY}")


def test_chat_and_posts_do_not_wait_for_a_download(database, start):
    add(database, PAPERS)
    downloaded = Event()
    bot = in_channel(start(BackgroundProvider(lambda: downloaded.wait() and WordEmbedder(), patience=0.01)))
    try:
        said = bot.say(f"/paper {QUERY}")
        assert (ANSWER in said, "keywords only" in said) == (True, True)
        bot.ask("/daily subscribe 09:00 UTC")
        assert len(bot.after(hours=1)) == 1
    finally:
        downloaded.set()
    wait_until(lambda: settle(bot.library).snapshot().caveat is None)


def test_any_fault_in_loading_a_model_becomes_its_problem():
    model = BackgroundProvider(lambda: int("half a file"))
    assert (model.get(), "half a file" in model.problem) == (None, True)


@pytest.mark.both_databases
def test_replicas_follow_the_database(database, start, chroma_server):
    add(database, PAPERS)
    models = [WordEmbedder(), WordEmbedder()]
    one, two = (start(model, folder=str(n), chroma_url=chroma_server.url) for n, model in enumerate(models))
    assert [(first(settle(each)), in_chroma(each)) for each in (one, two)] == [(ANSWER, 10)] * 2
    add(database, [NEWCOMER], "later")
    settle(two)
    # It has yet to notice, and must leave the newcomer in Chroma.
    one.sync_chroma()
    assert (first(one), in_chroma(two)) == (ANSWER, 11)
    assert first(settle(one), "the string of a kite") == NEWCOMER.title
    assert [len(model.embedded) for model in models] == [10, 1]
    remove_source(database, "later")
    assert [in_chroma(settle(each)) for each in (one, two)] == [10, 10]
    assert len(two.chroma.nearest(two.snapshot().vectors.matrix[0], 99)) == 10


def test_chat_says_when_postgresql_is_down_and_carries_on_after(postgres, tmp_path):
    with closing(Database(postgres.create())) as database:
        add(database, PAPERS)
        bot = in_channel(settle(Library(database, tmp_path, Provider(WordEmbedder))))
        bot.ask("/daily subscribe 09:00 UTC")
        postgres.stop()
        try:
            assert "my database" in bot.say(f"/paper {QUERY}")
        finally:
            postgres.start()
        assert (ANSWER in bot.say(f"/paper {QUERY}"), len(bot.after(hours=2))) == (True, 1)


def test_the_first_papers_take_over_from_the_sample(database, start, tmp_path):
    bot = in_channel(settle(start(open_sample=lambda: open_sample(tmp_path / "sample", NOW))))
    assert "built-in sample" in bot.say("/daily subscribe 09:00 UTC")
    add(database, PAPERS)
    assert (len(settle(bot.library).snapshot().catalogue), first(bot.library)) == (10, ANSWER)
    ((_, post),) = bot.after(hours=1)
    assert bot.library.paper(post.conversation.papers[0]).year == 2031
