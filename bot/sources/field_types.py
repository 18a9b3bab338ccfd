"""Tells names, titles and abstracts apart by their look, for sources that do not label them."""

import re
from collections.abc import Iterable, Sequence
from statistics import median

from bot.papers.author_names import PARTICLE, split_authors

_NO_NAME_WORD = re.compile(
    r"(?i)(?:the|of|for|with|from|via|in|on|to|is|are|we|our|all|you|not|what|how|why|by|at|as|its|this|that|"
    r"using|towards?|beyond|deep|neural|graphs?|data|models?|networks?|"
    r"language|systems?|methods?|theory|large|"
    r"papers?|poster|oral|session|hall|room|ballroom|track|abstract|"
    r"university|institute|research|school|college|"
    r"inc|labs?|google|microsoft|search|home|menu|more|view|show|download|page|pdf|code|vision|analysis|"
    r"\w{3,}(?:tions?|sions?|ments?|ness|ities|ity|ives?|ical|ized|ators?|ology|ous|able|ency|ence|formers?)|"
    r"\w{4,}[^xqjm]ing|\w{4,}ics)"
)
_NAME_WORD = re.compile(r"""["'“‘]?[^\W\d_](?:[^\W\d_]|[.'’`´"”{}\\^~‐\u0300-\u036f-])*""")
_INSTITUTION = re.compile(
    r"\b(?:Universi[td]|Institut|College|Laborator|School\b|Faculty|Department|"
    r"Academy|Inc\.|Google|DeepMind|Microsoft|Univ\.|Polit[eé]cn|Polytechn|Hochschule|"
    r"Cent(?:er|re) (?:for|of)|"
    r"(?:Tech|Labs?|Research|Ltd|GmbH|Corporation|Inria|INRIA|CNRS|MIT|EPFL|ETH|KAIST|CMU|IBM|NVIDIA|UC|TU)\b)"
)
_RESEARCH = re.compile(
    r"(?i)\b(?:we (?:\w+ )?(?:propose|present|introduce|show|study|"
    r"studied|investigate|develop|demonstrate|prove|"
    r"find|found|analy[sz]e|evaluate|describe|explore|consider|derive|"
    r"report|argue|examine|conduct|establish)|"
    r"this (?:paper|work|study|article|survey|thesis)|our (?:method|"
    r"approach|results|experiments|findings|model)|"
    r"(?:experiments|results) (?:\w+ )?(?:show|demonstrate|indicate|suggest)|state.of.the.art|outperform|"
    r"(?:is|are) (?:proposed|presented)|the proposed)"
)


def count_names(text: str) -> int:
    """How many people the text lists, or 0 if it is something else."""
    if len(text) > 20_000 or text.islower():
        return 0
    if len(text) > 300 and len(re.findall("[,;·•⋅|]", text)) < len(text) / 80:
        return 0
    names = split_authors(text)
    is_sentence = re.search(r"(?<![\w-])(?:[Ww]e|the|this|for|with|is|are|that)(?![\w-])", " ".join(names))
    if is_sentence:
        return 0
    # Some real names look like words ("Chong You", "Lawrence"); among others, and short, they pass.
    needed_share = 0.3 if _is_plain_list(text, names) else 0.7
    if sum(map(is_name, names)) < len(names) * needed_share:
        return 0
    return len(names)


def _is_plain_list(text: str, names: list[str]) -> bool:
    if ":" in text:
        return False
    if re.search(" [·•⋅] ", text):
        return True
    return "," in text and all(2 <= len(name.split()) <= 4 for name in names)


def is_name(name: str) -> bool:
    is_east_asian = re.fullmatch("[\u3400-\u9fff\uac00-\ud7af]{2,4}", name)
    if is_east_asian:
        return True
    words = [word for word in name.split() if not PARTICLE.fullmatch(word)]
    if not 2 <= len(words) <= 5:
        return False
    for word in words:
        if not _NAME_WORD.fullmatch(word) or _NO_NAME_WORD.fullmatch(word):
            return False
        if word.islower() and len(words) > 2:
            return False
    return True


def is_affiliation(text: str) -> bool:
    return len(text) < 300 and bool(_INSTITUTION.search(text)) and not _RESEARCH.search(text)


def sounds_like_research(abstracts: Sequence[str]) -> bool:
    sample = abstracts[:200]
    return typical_words(sample) >= 20 and share(bool(_RESEARCH.search(text)) for text in sample) >= 0.6


def typical_words(texts: Sequence[str]) -> float:
    if not texts:
        return 0
    return median(len(text.split()) for text in texts)


def share(outcomes: Iterable[bool]) -> float:
    """Of those that are true."""
    counted = list(outcomes)
    if not counted:
        return 0
    return sum(counted) / len(counted)
