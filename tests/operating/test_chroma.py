import shutil
import signal
from contextlib import ExitStack

import numpy as np
import pytest

from bot.search.index import chroma_client
from bot.search.index.chroma import Chroma, VectorsToSync
from tests.harness.servers import wait_until

MODEL = "random@1"


def wanted(count, width=16, *, current=True):
    """A longer one starts with the same vectors."""
    matrix = np.random.default_rng(0).normal(size=(count, width)).astype(np.float32)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    return VectorsToSync(MODEL, {f"hash{row}": row for row in range(count)}, matrix, lambda: current)


def sync(chroma, vectors):
    return chroma.sync(vectors, lambda: False)


def recall(chroma, vectors):
    queries = vectors.matrix[:20] + vectors.matrix[-20:]
    exact = [{f"hash{row}" for row in np.argsort(-vectors.matrix @ query)[:10]} for query in queries]
    return np.mean(
        [len(best & set(chroma.nearest(q, 10))) / 10 for q, best in zip(queries, exact, strict=True)]
    )


@pytest.fixture
def open_chroma(tmp_path):
    with ExitStack() as closing:

        def opened(url=None, library=str(tmp_path)):
            chroma = Chroma(tmp_path / "index" / "chroma", url, library)
            closing.callback(chroma.close)
            return chroma

        yield opened


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Enough vectors for Chroma to have written its graph to disk."""
    folder = tmp_path_factory.mktemp("built")
    chroma = Chroma(folder / "chroma")
    sync(chroma, wanted(1100))
    chroma.close()
    return folder


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def zero(path):
    path.write_bytes(bytes(path.stat().st_size))


def zero_unnoticed(path):
    """As on a server, whose files paperbot cannot check."""
    zero(path)
    (path.parents[2] / "chroma.seal").unlink()


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("chroma.sqlite3", zero),
        ("chroma.sqlite3", cut),
        # Chroma would crash on this one.
        ("link_lists.bin", zero),
        ("data_level0.bin", zero_unnoticed),
        ("header.bin", lambda path: shutil.rmtree(path.parent)),
    ],
)
def test_damaged_files_are_built_again(built, open_chroma, tmp_path, name, harm, caplog):
    shutil.copytree(built, tmp_path / "index")
    (path,) = (tmp_path / "index").rglob(name)
    harm(path)
    chroma, vectors = open_chroma(), wanted(1100)
    assert (sync(chroma, vectors), chroma.problem) == (set(vectors.rows), None)
    assert recall(chroma, vectors) >= 0.98
    assert "Chroma failed" in caplog.text


@pytest.mark.parametrize("died_inside", [False, True])
def test_files_are_kept_unless_a_process_died_inside_chroma(built, open_chroma, tmp_path, died_inside):
    shutil.copytree(built, tmp_path / "index")
    if died_inside:
        (tmp_path / "index" / "chroma.seal").write_text("")
    # Told to stop at once, it adds nothing to what it found.
    assert len(open_chroma().sync(wanted(1100), lambda: True)) == (0 if died_inside else 1100)


def test_a_sound_index_is_not_built_again_after_it_grew_and_shrank(built, open_chroma, tmp_path, caplog):
    shutil.copytree(built, tmp_path / "index")
    for count in (2200, 900, 900):
        chroma = open_chroma()
        assert len(sync(chroma, wanted(count))) == count
        assert recall(chroma, wanted(count)) >= 0.98
        chroma.close()
    assert caplog.text == ""


def test_one_process_owns_the_folder_and_the_next_takes_over(open_chroma):
    owner, other = open_chroma(), open_chroma()
    assert (len(sync(owner, wanted(30))), sync(other, wanted(30)), other.problem) == (30, set(), None)
    owner.close()
    assert len(sync(other, wanted(40))) == 40


def test_replicas_share_a_server_and_one_that_lags_deletes_nothing(open_chroma, chroma_server):
    ahead, behind = open_chroma(chroma_server.url), open_chroma(chroma_server.url)
    stranger = open_chroma(chroma_server.url, "another library")
    sync(ahead, wanted(60))
    assert len(sync(behind, wanted(40, current=False))) == 60
    assert len(sync(stranger, wanted(5))) == 5
    assert ahead.in_step
    assert len(sync(behind, wanted(40))) == 40
    assert not ahead.in_step


@pytest.mark.parametrize("data_lost", [False, True])
def test_it_recovers_from_a_restart_of_the_server(open_chroma, chroma_server, data_lost):
    chroma, vectors = open_chroma(chroma_server.url), wanted(200)
    sync(chroma, vectors)
    chroma_server.stop()
    try:
        assert (chroma.nearest(vectors.matrix[0], 5), sync(chroma, vectors)) == (None, set())
        assert "cannot be reached" in chroma.problem
        if data_lost:
            shutil.rmtree(chroma_server.folder / "data")
    finally:
        chroma_server.start()
    assert wait_until(lambda: sync(chroma, vectors)) == set(vectors.rows)
    assert (chroma.problem, recall(chroma, vectors)) == (None, 1)


def test_a_server_that_hangs_holds_up_one_query_only(open_chroma, chroma_server, monkeypatch):
    chroma, vectors = open_chroma(chroma_server.url), wanted(30)
    sync(chroma, vectors)
    monkeypatch.setattr(chroma_client, "_READ_SECONDS", 0.2)
    chroma_server.signal(signal.SIGSTOP)
    try:
        assert chroma.nearest(vectors.matrix[0], 5) is None
    finally:
        chroma_server.signal(signal.SIGCONT)
    assert ("timed out" in chroma.problem, chroma.nearest(vectors.matrix[0], 5)) == (True, None)


def test_more_vectors_than_chroma_takes_in_one_call_go_in_and_out(open_chroma):
    chroma, over_its_largest_batch = open_chroma(), 5461 + 40
    assert len(sync(chroma, wanted(over_its_largest_batch, width=4))) == over_its_largest_batch
    assert sync(chroma, few := wanted(20, width=4)) == set(few.rows)
    assert (chroma.problem, recall(chroma, few)) == (None, 1)
