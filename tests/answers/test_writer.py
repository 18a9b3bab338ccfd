import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bot.answers.answer import Citation, Place
from bot.answers.written_answers import Writer, fault_in, sources_of
from bot.chat.clarification import settle_by_model
from bot.intents.actions import Save
from bot.intents.intent import IT, Clarify, Similar
from bot.models.language_model import MOST_WAITING, LanguageModel, NoCompletion
from bot.papers.record import Paper
from tests.harness.command_line import run_paperbot
from tests.harness.replies import words
from tests.harness.servers import free_port
from tests.harness.talk import Talk

QUESTION = "how long does TideNet take to make a forecast?"
QUOTED = "TideNet makes a forecast in 12 seconds on a laptop."
GOOD = "A forecast takes TideNet 12 seconds [1]."


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200 if self.path == "/v1/models" else 404, {"data": [{"id": "small"}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.server.may_answer.wait()
        if self.server.is_reasoning and {"max_tokens", "temperature"} & body.keys():
            return self._send(400, {"error": {"message": "Unsupported parameter: 'max_tokens'"}})
        room = body.get("max_tokens") or body["max_completion_tokens"]
        if len(str(body["messages"])) // 4 + room > self.server.context:
            return self._send(400, {"error": {"message": "'max_tokens' is too large for this prompt"}})
        return self._send(self.server.status, {"choices": [{"message": {"content": self.server.content}}]})

    def _send(self, status, body):
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as running:
        running.requests, running.status, running.content = [], 200, GOOD
        running.may_answer, running.is_reasoning = threading.Event(), False
        running.context = 100_000
        running.may_answer.set()
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.may_answer.set()
        running.shutdown()


@pytest.fixture
def talk_to(database, shelf, reader):
    def talk(port, seconds=60):
        return Talk(
            database,
            shelf,
            reader,
            writer=Writer(LanguageModel(f"http://127.0.0.1:{port}", None, "key", seconds)),
        )

    return talk


def test_a_cited_paragraph_is_shown_and_marked(server, talk_to):
    said = words(talk_to(server.server_port).hear(QUESTION))
    assert said.startswith(f"{GOOD}\nWritten by a language model")
    ((path, key, body),) = server.requests
    assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer key", "small")
    assert "Baltic Gauges" in body["messages"][-1]["content"]
    assert "Baltic" not in body["messages"][0]["content"]


@pytest.mark.parametrize(
    "content",
    [
        "A forecast takes TideNet 12 seconds [2].",
        f"{GOOD} Everyone loves it dearly.",
        "A forecast takes TideNet 12 seconds, see https://example.org [1].",
        "A forecast takes TideNet 12 seconds, see example.org [1].",
        "A forecast takes TideNet 99 seconds [1].",
        "Penguins prefer cold custard [1].",
        "NONE",
        "",
        None,
    ],
)
def test_a_faulty_paragraph_falls_back_to_the_quotation(server, talk_to, content):
    server.content = content
    assert words(talk_to(server.server_port).hear(QUESTION)).startswith(QUOTED)
    assert server.requests


def test_an_error_a_time_out_and_no_server_fall_back(server, talk_to):
    server.status = 500
    assert words(talk_to(server.server_port).hear(QUESTION)).startswith(QUOTED)
    server.status = 200
    server.may_answer.clear()
    assert words(talk_to(server.server_port, seconds=0.3).hear(QUESTION)).startswith(QUOTED)
    assert words(talk_to(free_port()).hear(QUESTION)).startswith(QUOTED)


def test_searches_and_counts_never_reach_the_server(server, talk_to):
    talk = talk_to(server.server_port)
    assert "TideNet" in words(talk.hear("tidenet"))
    assert "2 papers" in words(talk.hear("how many orals at ICML 2024?"))
    assert not server.requests


@pytest.mark.parametrize("content", [f"<think>Hm.</think>{GOOD}", f"Let me see, 99.\n</think>\n{GOOD}"])
def test_reasoning_and_thinking_models_work(server, talk_to, content):
    server.is_reasoning, server.content = True, content
    assert words(talk_to(server.server_port).hear(QUESTION)).startswith(GOOD)
    assert server.requests[-1][2]["max_completion_tokens"] >= 2000


def test_a_prompt_too_long_for_vllm_does_not_spoil_the_next(server):
    server.context, model = 4000, LanguageModel(f"http://127.0.0.1:{server.server_port}")
    with pytest.raises(NoCompletion, match="too large"):
        model.complete([("user", "word " * 3000)])
    assert model.complete([("user", "Say OK.")]) == GOOD


def test_few_questions_wait_for_a_server_that_hangs(server, talk_to):
    talk = talk_to(server.server_port)
    server.may_answer.clear()
    with ThreadPoolExecutor(20) as pool:
        replies = as_completed([pool.submit(talk.hear, QUESTION) for _ in range(20)])
        assert all(words(next(replies).result()).startswith(QUOTED) for _ in range(20 - MOST_WAITING))
        server.may_answer.set()
        assert [words(reply.result())[: len(GOOD)] for reply in replies] == [GOOD] * MOST_WAITING


def test_a_failing_server_is_logged_with_its_cause_and_then_left_alone(server, talk_to, caplog, tmp_path):
    server.status, server.content, talk = 401, "wrong key", talk_to(server.server_port)
    for _ in range(3):
        assert words(talk.hear(QUESTION)).startswith(QUOTED)
    assert len(server.requests) == 1
    assert re.search("HTTP 401.*wrong key", caplog.text)
    checked = run_paperbot(tmp_path, "doctor", PAPERBOT_LLM_URL=f"http://127.0.0.1:{server.server_port}")
    assert (checked.returncode, "HTTP 401" in checked.stdout) == (1, True)


def test_warming_up_outlasts_the_time_that_a_question_may_take(server):
    model = LanguageModel(f"http://127.0.0.1:{server.server_port}", seconds=0.01)
    server.may_answer.clear()
    threading.Timer(0.3, server.may_answer.set).start()
    model.warm_up()
    model.warm_up()
    assert len(server.requests) == 1
    assert model.complete([("user", "Now?")], seconds=60) == GOOD


def test_what_needs_a_model_says_so_without_one(database, shelf, reader, server, talk_to):
    said = words(Talk(database, shelf, reader).hear("discussion questions for TideNet"))
    assert said.startswith("Writing discussion questions takes a language model")
    assert "recurrent network" in said
    server.content = "1. Is the Baltic Gauges data set enough [1]?\n2. Why a recurrent network? [1]"
    assert "Why a recurrent network [1]?" in words(
        talk_to(server.server_port).hear("discussion questions for TideNet")
    )


def test_the_model_settles_a_doubt_without_seeing_a_paper_and_never_for_an_action(server, talk_to):
    backend, doubt = talk_to(server.server_port).backend, Clarify((Save((IT,)), Similar(IT)))
    for chosen, meant in (
        ("Find similar papers", Similar(IT)),
        ("Save it to my list", doubt),
        ("other", doubt),
    ):
        server.content = json.dumps({"wanted": chosen})
        assert settle_by_model(backend, "keep them coming", doubt) == meant
    assert server.requests[0][2]["response_format"]["type"] == "json_schema"
    assert "TideNet" not in str(server.requests)


def test_a_papers_own_reference_numbers_are_kept_from_the_model():
    quoted = Citation(
        Paper(id="a", title="Bees"), "We use Adam [1, 17] throughout.", place=Place("Setup", 2, None)
    )
    assert sources_of([quoted])[0].endswith("We use Adam throughout.")


def test_with_one_paper_a_missing_number_is_added_and_with_two_it_is_a_fault(server, talk_to):
    server.content = f"{GOOD} It runs on a laptop."
    assert words(talk_to(server.server_port).hear(QUESTION)).startswith(f"{GOOD} It runs on a laptop [1].")
    assert fault_in(server.content, [server.content, "Another paper."]) == "an uncited claim"
