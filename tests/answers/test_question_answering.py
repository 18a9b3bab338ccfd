import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.answers.answer import AnswerKind
from bot.answers.question_answering import Answerer
from bot.chat.paper.questions import answer_text
from bot.intents.query_parser import parse_query
from bot.intents.question_parser import parse_question
from bot.models.graph_cache import ModelUnavailable
from bot.models.lazy_loading import Provider
from bot.papers.record import Paper
from bot.search.snippets import matching_sentence, takeaway
from tests.harness.actors import operator_with


def test_a_fact_is_its_sentence_with_the_answering_words_marked(ask):
    answer = ask("how long does TideNet take to make a forecast?")
    (citation,) = answer.citations
    assert (answer.kind, citation.paper.award) == (AnswerKind.FACT, "Best Paper")
    assert answer.text == "TideNet makes a forecast in 12 seconds on a laptop."
    assert citation.quote[slice(*citation.highlight)] == "12 seconds"


@pytest.mark.parametrize("question", ["what batch size was TideNet trained with?", "who funded TideNet?"])
def test_what_the_abstract_does_not_say_is_declined(ask, question):
    answer = ask(question)
    assert (answer.kind, answer.answered) == (AnswerKind.NOT_STATED, False)
    assert answer.citations[0].paper.title.startswith("TideNet")


@pytest.mark.parametrize(
    ("ending", "quoted"),
    [
        ("On WoolBench it halves the error.", True),
        ("It is based on GANs, and performs well in this setting.", False),
    ],
)
def test_data_sets_are_told_from_any_mention_of_data(ask, ending, quoted):
    paper = Paper(id="a", abstract=f"Flocks give noisy data. We learn to count from unlabeled data. {ending}")
    answer = ask("which data sets do they use?", paper)
    assert (answer.answered and not answer.doubtful and ending in answer.text) == quoted


def test_the_takeaway_may_come_after_a_long_introduction():
    news = "In this work, we go a step further and propose Crook, a counter of sheep."
    introduction = " ".join(f"Flock number {n} has been hard to count for a long time." for n in range(12))
    assert takeaway(Paper(id="a", abstract=f"{introduction} {news} We show that it works on farms.")) == news


def test_a_survey_gives_several_papers_with_what_each_does(shelf, reader):
    snapshot = shelf.snapshot()
    question = parse_query("how can I forecast floods?", snapshot.catalogue)
    answer = Answerer(Provider(lambda: reader)).research(snapshot, question, parse_question(question.topic))
    assert answer.kind is AnswerKind.SURVEY
    assert 3 <= len(answer.citations) <= 5
    assert all(citation.quote.startswith("We ") for citation in answer.citations[:3])


@pytest.mark.parametrize(
    "question", ["compare TideNet and MossGAN", "TideNet vs MossGAN", "how does TideNet differ from MossGAN?"]
)
def test_two_papers_are_set_side_by_side(ask, question):
    answer = ask(question)
    assert answer.kind is AnswerKind.COMPARISON
    assert [c.paper.title[:7] for c in answer.citations if c.label == "Idea"] == ["TideNet", "MossGAN"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("how many orals at ICML 2024?", "This library has 2 papers (ICML 2024 · orals)"),
        ("how many papers does Omar Brandt have?", "This library has 3 papers"),
        ("how many papers are there?", "This library has 10 papers"),
        ("how many papers at CVPR?", "CVPR is not in this library"),
        ("who wrote MossGAN?", "Lotte Varga, Omar Brandt"),
        ("did TideNet win an award?", "Yes: Best Paper"),
        ("how many papers at ICLR or ICML?", "ICLR 5, ICML 3"),
        ("where and when is the poster for MossGAN?", "Hall C · Tue 12 Dec 2023, 10:00–12:00"),
        ("where was TideNet published?", "ICLR 2021 as an oral"),
        ("who has most papers?", "Omar Brandt (3), Wen Okafor (3)"),
        ("what conferences do you have?", "NeurIPS 2023: 2 papers, Poster Session 1"),
    ],
)
def test_the_catalogue_is_answered_exactly(ask, question, words):
    answer = ask(question)
    assert answer.kind is AnswerKind.CATALOGUE
    assert words in answer.text


@pytest.mark.parametrize(
    "question",
    [
        "how do I bake sourdough?",
        "who wrote attention is all you need?",
        "compare RoBERTa and BERT-XL",
        "thanks!",
    ],
)
def test_what_the_library_lacks_is_not_answered(ask, question):
    assert ask(question).kind is AnswerKind.NOTHING


def test_the_paper_that_won_is_found(ask):
    assert [paper.award for paper in ask("which paper won an award?").papers] == ["Best Paper"]


def test_what_the_record_lacks_is_not_invented(ask):
    assert "doesn't give its session" in ask("where is the poster for TideNet?").text


def test_without_the_reader_it_says_so(shelf):
    def unavailable():
        raise ModelUnavailable("no hub")

    actor = operator_with(shelf, Answerer(Provider(unavailable)))
    answer = answer_text(actor, "how long does TideNet take?").answer
    assert not answer.answered
    assert "not ready" in answer.text


_PIECES = [
    "We propose",
    "42 days",
    "e.g.",
    ". ",
    "… ",
    "Fig. 2",
    "日本語",
    "🙂",
    "\u00a0",
    "it takes",
    "“x.”",
    "é",
    " ",
]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(_PIECES), min_size=1, max_size=25).map(" ".join))
def test_every_quotation_is_verbatim(ask, abstract):
    paper = Paper(id="x", title="Trial", abstract=abstract)
    citations = ask("how many days does it take?", paper).citations
    quotes = [*(c.quote for c in citations), takeaway(paper), matching_sentence(paper, {"day": 1})]
    assert quotes[-1] or not abstract.strip()
    assert all(quote in abstract for quote in quotes if quote)
    assert all(0 <= c.highlight[0] <= c.highlight[1] <= len(c.quote) for c in citations if c.highlight)
