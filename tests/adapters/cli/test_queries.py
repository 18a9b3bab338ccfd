import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.command_line import run_paperbot

PAPER_KEYS = {"id", "title", "authors", "abstract", "venue", "year", "track", "award", "url"}


@pytest.fixture(scope="module")
def paperbot(invented_dir, tmp_path_factory):
    folder = shutil.copytree(invented_dir, tmp_path_factory.mktemp("queries") / "data")
    return lambda *arguments, **options: run_paperbot(folder, *arguments, **options)


def test_search_gives_a_line_for_each_line_even_a_bad_one(paperbot):
    finished = paperbot(
        "search", "-", "--json", "--limit", 2, stdin="tab rules\nyear:soon\n\nsourdough baking\n"
    )
    found, bad, empty, near = finished.json
    assert (found["query"], found["confident"], len(found["papers"])) == ("tab rules", True, 2)
    assert found["papers"][0].keys() >= PAPER_KEYS
    assert (found["papers"][0]["year"], found["papers"][0]["award"]) == (2021, None)
    assert [result["confident"] for result in (bad, empty, near)] == [False] * 3
    assert finished.returncode == 1
    assert "soon is no year" in finished.stderr


def test_a_search_for_an_unknown_author_names_its_filter(paperbot):
    [found] = paperbot("search", 'author:"Nobody Atall"', "--json").json
    assert (found["confident"], found["filters"], found["papers"]) == (False, "by Nobody Atall", [])


def test_ask_cites_its_quotation_or_declines(paperbot):
    questions = "how long does StickerProof take to certify CIFAR-10?\nhow do I bake sourdough?\n"
    fact, declined = paperbot("ask", "-", "--json", stdin=questions).json
    assert fact["answered"]
    assert "43 seconds" in fact["answer"]
    assert all(citation["quote"] in citation["paper"]["abstract"] for citation in fact["citations"])
    assert (declined["answered"], declined["citations"]) == (False, [])
    assert "papers, Poster Session 2" in declined["answer"]


def test_chat_gives_an_object_for_each_line(paperbot):
    lines = "tabrules\nsave that\n/saved export ris\nsourdough baking\n/daily staus\n"
    found, saved, exported, near, mistake = paperbot("chat", "--json", stdin=lines).json
    assert found.keys() == {"text", "intent", "papers", "near", "files"}
    assert found["text"].startswith(found["papers"][0]["title"])
    assert (saved["intent"], saved["papers"]) == ("save", [])
    assert "Tab-Rules" in Path(exported["files"][0]).read_text()
    assert (near["papers"], len(near["near"])) == ([], 3)
    assert "/daily status" in mistake["text"]


def test_area_lists_the_map_or_a_topic(paperbot):
    whole, topic = paperbot("area", "-", "--json", stdin="\nFederated learning\n").json
    counts = {area["name"]: area["count"] for area in whole["areas"]}
    assert len(topic["papers"]) == counts[topic["topic"]]


def test_wrong_usage_exits_with_2(tmp_path):
    assert run_paperbot(tmp_path, "search", "x", "--limit", 0).returncode == 2


def test_help_loads_no_model_library():
    command = [sys.executable, "-X", "importtime", "-m", "adapters.cli", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "sentence_transformers", "onnxruntime", "chromadb", "numpy", "sqlalchemy"}
