import pytest

from bot.answers.experiment_details import HOW_MUCH_BETTER, WHICH_BASELINES, WHICH_DATA
from bot.intents.question_parser import parse_question
from bot.papers.terms import terms
from bot.search.passages.cue_patterns import CUE_PATTERNS
from bot.search.question import Cue, NamedSection, NumberedPart, PartKind, WholeAppendix


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("what does tab. 2 show?", NumberedPart(PartKind.TABLE, "2")),
        ("explain Fig 3", NumberedPart(PartKind.FIGURE, "3")),
        ("what is in appendix b?", NumberedPart(PartKind.APPENDIX, "B")),
        ("Look at Section 3.1. What do they claim there?", NumberedPart(PartKind.SECTION, "3.1")),
        ("show me the conclusion", NamedSection(frozenset(terms("conclusion")))),
        ("what is in the related work section?", NamedSection(frozenset(terms("related work")))),
        ("what is in the appendix?", WholeAppendix()),
        ("is the table a summary?", None),
        ("do they parse tables?", None),
    ],
)
def test_a_named_part(text, part):
    assert parse_question(text).part == part


def test_a_tables_number_is_no_term():
    assert parse_question("recall of Crook in Table 2?").terms == tuple(terms("recall Crook"))


@pytest.mark.parametrize(
    ("text", "wants_number"),
    [
        ("how many sheep were counted?", True),
        ("what's its score on hills?", True),
        ("speedup?", True),
        ("how do they keep the error from growing?", False),
        ("which breeds?", False),
    ],
)
def test_a_number_is_wanted(text, wants_number):
    assert parse_question(text).wants_number is wants_number


def test_remarks_are_no_part_of_what_is_asked():
    question = parse_question("My boss Ada wants to know. Do they use Adam on Flock-9? Thanks!")
    assert question.reader_text == "Do they use Adam on Flock-9?"
    assert question.is_yes_or_no
    assert question.name_terms == question.keywords == tuple(terms("Adam Flock-9"))


def test_a_fragment_is_made_whole_for_the_reader():
    question = parse_question("batch size?")
    assert question.reader_text == "What is the batch size?"
    assert (question.cues, question.needs_full_text) == ((Cue.BATCH_SIZE,), True)


@pytest.mark.parametrize("text", ["", "?", " . "])
def test_a_question_without_words(text):
    assert parse_question(text).terms == ()


def test_every_cue_has_words_that_answer_it():
    assert set(CUE_PATTERNS) == set(Cue)


@pytest.mark.parametrize("question", [WHICH_DATA, WHICH_BASELINES, HOW_MUCH_BETTER])
def test_a_summarys_own_questions_rank_passages_as_if_they_were_typed(question):
    typed = parse_question(question.text)
    for field in ("keywords", "cues", "wants_number", "wants_list", "wants_explanation"):
        assert getattr(question, field) == getattr(typed, field)
