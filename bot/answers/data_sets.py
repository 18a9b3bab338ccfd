"""Spots the sentence that says what a paper was tested on. The reader takes any "data" for a data set."""

import re

from bot.search.stock_phrases import DATA_SET

_TESTING = re.compile(
    r"\b(?:experiment|evaluat|test|result|achiev|outperform|perform|accura|error|score|improv|demonstrat"
    r"|state.of.the.art|validat|train|we use)",
    re.I,
)
# A capital where a data set's name would start.
_NAME = re.compile(
    r"(?<!based )(?<!built )\b(?:[Oo]n (?:[a-z-]+ ){0,2}|across )[A-Z]"
    r"|\b(?:data ?sets?|benchmarks?|tasks|corpora)[ ,:(]+(?:including|such as|like|namely|e\.g\.,?) [A-Z]"
    r"|\b(?:data ?sets?|benchmarks?|corpora)[ ,:(]+[A-Z]"
    r"|(?<=[a-z,] )[A-Z]\S+ (?:\S+ )?(?:data ?sets?|benchmarks?|corpus)\b"
)


def names_data_set(sentence: str) -> bool:
    is_about_tests = DATA_SET.search(sentence) or _TESTING.search(sentence)
    return bool(is_about_tests and _NAME.search(sentence))
