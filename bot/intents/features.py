"""What the network sees of a message. Fitting and use share this."""

import re
from collections.abc import Container, Sequence
from enum import IntEnum

import numpy as np

from bot.intents.tokens import Token, looks_like_name
from bot.models.encoding import Encoding
from bot.models.onnx_model import Floats


class Shape(IntEnum):
    """The values are the network's inputs."""

    PLAIN = 0
    CAPITALIZED = 1
    METHOD_NAME = 2


_UNKNOWN_BY_SHAPE = {Shape.PLAIN: "<w>", Shape.CAPITALIZED: "<Cap>", Shape.METHOD_NAME: "<NAME>"}
# The symbols of words that the phrasings don't have.
UNKNOWN = tuple(_UNKNOWN_BY_SHAPE.values())

# "First" is a word of its own: it also asks for the oldest paper, or for an author.
_ORDINAL = re.compile(r"second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\d+(?:st|nd|rd|th)")


def symbol(token: Token, vocabulary: Container[str]) -> str:
    """Words of the phrasings stand for themselves. Of others, mostly subjects, only the shape counts."""
    if token.kind:
        return f"<{token.kind}>"
    if token.word == "1st":
        return "first"
    if _ORDINAL.fullmatch(token.word):
        return "<nth>"
    if token.word in vocabulary:
        return token.word
    if token.text.isdecimal():
        return "<n>"
    if not token.text[0].isalnum():
        return "<sign>"
    return _UNKNOWN_BY_SHAPE[shape(token)]


def shape(token: Token) -> Shape:
    if looks_like_name(token.text):
        return Shape.METHOD_NAME
    if token.text.istitle():
        return Shape.CAPITALIZED
    return Shape.PLAIN


def token_vectors(encoding: Encoding, tokens: Sequence[Token]) -> Floats:
    """What the embedder makes of each token in this message."""
    return np.array([encoding.between(token.start, token.end) for token in tokens], dtype=np.float32)
