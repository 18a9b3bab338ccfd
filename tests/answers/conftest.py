import pytest

from bot.answers.question_answering import Answerer
from bot.chat.paper.questions import answer_text
from bot.intents.question_parser import parse_question
from bot.models.lazy_loading import Provider
from tests.harness.actors import operator_with


@pytest.fixture
def ask(shelf, reader):
    answerer = Answerer(Provider(lambda: reader))

    def ask(question, about=None):
        if about:
            return answerer.fact(shelf.snapshot(), parse_question(question), about)
        return answer_text(operator_with(shelf, answerer), question).answer

    return ask
