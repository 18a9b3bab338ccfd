"""The stock phrases by which papers speak of their own work, its outcome, its data, and others' work."""

import re

OWN_WORK = re.compile(r"\b(?:we|our|this (?:paper|work|study|article))\b", re.I)
OUTCOME = re.compile(
    r"outperform|surpass|achiev|improves|improvement (?:of|over)|better than|\b(?:we|results?) shows?\b", re.I
)
DATA_SET = re.compile(r"\b(?:data ?sets?|benchmarks?|corpus|corpora)\b", re.I)
RELATED_WORK_HEADING = re.compile(r"related|background|previous|prior|preliminar", re.I)


def reviews_other_work(headings: str) -> bool:
    """Whether what stands under these headings may well be about other papers."""
    return "introduction" in headings.lower() or bool(RELATED_WORK_HEADING.search(headings))
