"""Actors for tests that call tools."""

from bot.answers.question_answering import Answerer
from bot.clock import utc_now
from bot.models.lazy_loading import Provider
from bot.tools.actor import operator_of
from bot.tools.backend import Backend


def operator_with(library, answerer=None):
    answerer = answerer or Answerer(Provider(lambda: None))
    return operator_of(Backend(library.database, library, answerer, utc_now))
