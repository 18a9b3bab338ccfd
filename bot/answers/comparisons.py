"""The same aspects of several papers, and what each says of the others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from bot.answers.answer import Citation, CitationLabel
from bot.answers.experiment_details import data_of, limitations_of
from bot.answers.mentions import best_mention
from bot.answers.summaries import AbstractParts, abstract_parts, method_of
from bot.papers.record import Paper
from bot.papers.sentences import split_sentences
from bot.search.passages.texts import PaperText
from bot.search.sentence_roles import brings_in

ASPECTS = (
    CitationLabel.IDEA,
    CitationLabel.HOW,
    CitationLabel.RESULT,
    CitationLabel.DATA,
    CitationLabel.LIMITATIONS,
)
_LONGEST_NAME = 22
_MOST_REMARKS = 3


def compare(
    papers: Sequence[Paper], texts: Mapping[str, PaperText | None], names: Mapping[str, str]
) -> list[Citation]:
    """Labelled by their aspects, or as remarks. `names` are short ones, by the papers' ids."""
    citations = []
    for paper in papers:
        citations += _from_abstract(paper, names[paper.id])
        text = texts.get(paper.id)
        if text:
            citations += data_of(text) + limitations_of(text)
    remarks = []
    for paper, other in permutations(papers, 2):
        mention = best_mention(paper, texts.get(paper.id), names[other.id])
        if mention:
            remarks.append(replace(mention.citation, label=CitationLabel.REMARK, remark_on=names[other.id]))
    return citations + remarks[:_MOST_REMARKS]


def short_names(papers: Sequence[Paper], asked_by: Mapping[str, str]) -> dict[str, str]:
    """The name before a title's colon, else the one that it was asked for by, else its first author's."""
    names: dict[str, str] = {}
    for number, paper in enumerate(papers, 1):
        name = f"Paper {number}"
        for candidate in _name_candidates(paper, asked_by):
            if 0 < len(candidate) <= _LONGEST_NAME and candidate not in names.values():
                name = candidate
                break
        names[paper.id] = name
    return names


def _name_candidates(paper: Paper, asked_by: Mapping[str, str]) -> list[str]:
    candidates = []
    head, colon, _ = (paper.title or "").partition(": ")
    if colon:
        candidates.append(head)
    if paper.id in asked_by:
        candidates.append(asked_by[paper.id])
    if paper.authors:
        surname = paper.authors[0].split()[-1]
        candidates.append(f"{surname} et al.")
    return candidates


def _from_abstract(paper: Paper, name: str) -> list[Citation]:
    abstract = paper.abstract or ""
    parts = abstract_parts(paper)
    idea = _idea(abstract, parts, name)
    main_results = parts.results[:1]
    how = [sentence for sentence in method_of(paper) if sentence not in (idea, *main_results)]
    # What follows the idea mostly says how it is done.
    how.sort(key=lambda sentence: abstract.find(sentence) < abstract.find(idea))
    citations = [Citation(paper, idea, label=CitationLabel.IDEA)]
    if how:
        citations.append(Citation(paper, how[0], label=CitationLabel.HOW))
    if main_results:
        citations.append(Citation(paper, main_results[0], label=CitationLabel.RESULT))
    return citations


def _idea(abstract: str, parts: AbstractParts, name: str) -> str:
    for sentence in split_sentences(abstract):
        if brings_in(sentence, name):
            return sentence
    if parts.idea:
        return parts.idea[0]
    return ""
