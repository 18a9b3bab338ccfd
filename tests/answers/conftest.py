import pytest

from bot.answers.answerer import Answerer
from bot.chat.paper.questions import answer_text
from bot.intents.question_parser import parse_question
from bot.models.lazy_loading import Provider


@pytest.fixture
def ask(shelf, reader):
    answerer = Answerer(Provider(lambda: reader))

    def ask(question, about=None):
        snapshot = shelf.snapshot()
        return (
            answerer.fact(snapshot, parse_question(question), about)
            if about
            else answer_text(question, snapshot, answerer)
        )

    return ask
