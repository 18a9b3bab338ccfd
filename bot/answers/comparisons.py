"""The same aspects of several papers, and what each says of the others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from bot.answers.answer import Citation
from bot.answers.experiment_details import data_of, limitations_of
from bot.answers.mentions import best_mention
from bot.answers.summaries import abstract_parts, method_of
from bot.papers.record import Paper
from bot.papers.sentences import split_sentences
from bot.search.passages.texts import PaperText
from bot.search.sentence_roles import brings_in

ASPECTS = ("Idea", "How", "Result", "Data", "Limitations")
_LONGEST_NAME = 22
_MOST_REMARKS = 3


def compare(
    papers: Sequence[Paper], texts: Mapping[str, PaperText | None], names: Mapping[str, str]
) -> list[Citation]:
    """Labelled by their aspects, or as "On" another paper. `names` are short ones, by the papers' ids."""
    citations = []
    for paper in papers:
        citations += _from_abstract(paper, names[paper.id])
        if text := texts.get(paper.id):
            citations += data_of(text) + limitations_of(text)
    remarks = [
        replace(found[1], label=f"On {names[other.id]}")
        for paper, other in permutations(papers, 2)
        if (found := best_mention(paper, texts.get(paper.id), names[other.id]))
    ]
    return citations + remarks[:_MOST_REMARKS]


def _from_abstract(paper: Paper, name: str) -> list[Citation]:
    _, idea, results = abstract_parts(paper)
    abstract = paper.abstract or ""
    naming = [each for each in split_sentences(abstract) if brings_in(each, name)]
    gist = next(iter(naming or idea), "")
    how = [each for each in method_of(paper) if each not in (gist, *results[:1])]
    # What follows the gist mostly says how it is done.
    how.sort(key=lambda each: abstract.find(each) < abstract.find(gist))
    said = {"Idea": [gist], "How": how[:1], "Result": results[:1]}
    return [Citation(paper, quote, label=label) for label, quotes in said.items() for quote in quotes]


def short_names(papers: Sequence[Paper], asked_by: Mapping[str, str]) -> dict[str, str]:
    """The name before a title's colon, else the one that it was asked for by, else its first author's."""
    names: dict[str, str] = {}
    for number, paper in enumerate(papers, 1):
        head, colon, _ = (paper.title or "").partition(": ")
        author = f"{paper.authors[0].split()[-1]} et al." if paper.authors else ""
        candidates = (head if colon else "", asked_by.get(paper.id, ""), author, f"Paper {number}")
        names[paper.id] = next(
            c for c in candidates if 0 < len(c) <= _LONGEST_NAME and c not in names.values()
        )
    return names
