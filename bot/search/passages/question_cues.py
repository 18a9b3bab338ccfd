"""Kinds of question that people put to any paper, each with the words and the sections that answer it."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Cue:
    question: re.Pattern[str]
    answer: re.Pattern[str]
    heading: re.Pattern[str]
    # The answer always has one of its words, and abstracts leave it out.
    is_detail: bool


def _cue(question: str, answer: str, heading: str, *, is_detail: bool = False) -> Cue:
    asking, saying, heading_it = (re.compile(rf"\b(?:{each})", re.I) for each in (question, answer, heading))
    return Cue(asking, saying, heading_it, is_detail)


_SETUP = "set.?up|setting|implementation|training|detail|hyper|configuration"
CUES = {
    "optimizer": _cue(
        r"optimi[sz]er",
        r"adam|sgd|adagrad|adafactor|adadelta|rmsprop|lamb\b|l-bfgs|gradient descent|optimi[sz]er",
        _SETUP,
        is_detail=True,
    ),
    "learning rate": _cue(
        r"learning.rate|lr\b|warm.?up",
        r"learning.rate|lr\b|warm.?up|step.size|\de-\d",
        _SETUP,
        is_detail=True,
    ),
    "batch": _cue(r"batch.?size|batches", r"(?:mini.?)?batch(?:.?size|es)", _SETUP, is_detail=True),
    "epochs": _cue(
        r"epochs|(?:many|of) (?:training )?(?:steps|iterations)",
        r"\d[\d,.]* ?[km]? (?:\w+ )?(?:epochs?|steps|iterations|updates)|epochs",
        _SETUP,
        is_detail=True,
    ),
    "hardware": _cue(
        r"hardware|[gtc]pus?\b|compute\b|what machine",
        r"[gtc]pus?\b|[avhpk]\d{2,4}\b|rtx|gtx|tesla|titan|nvidia|xeon|intel\b|[gm]hz|machines with",
        f"{_SETUP}|hardware|comput",
        is_detail=True,
    ),
    "duration": _cue(
        r"how long (?:\w+ ){0,5}(?:take|train|run)|(?:training|running|run|wall.clock) ?time"
        r"|many (?:hours|days)",
        r"(?:\d+|one|two|three|four|few) ?(?:gpu.)?(?:hours?|days?|minutes?|weeks?|seconds|h)\b",
        _SETUP,
        is_detail=True,
    ),
    "hyperparameters": _cue(
        r"hyper.?param|settings|dropout|seeds?\b|temperature",
        r"hyper.?param|we set|is set to|learning.rate|batch.size|dropout|tuned|grid search",
        _SETUP,
    ),
    "data": _cue(
        r"data ?sets?|corp(?:us|ora)|benchmarks?|(?:what|which|training|test) data|(?:train|test"
        r"|evaluat)\w* (?:\w+ )?on\W*$",
        r"data ?sets?|corp(?:us|ora)|benchmarks?|(?:experiment|evaluat|test"
        r"|train)\w* (?:\w+ ){0,3}on\b|collected",
        r"data|corp(?:us|ora)|benchmark|set.?up|tasks",
    ),
    "size": _cue(
        r"how (?:big|large|many|much data)|size of|(?:data ?set|corpus) size",
        r"(?:\d[\d,.]*\d{3}|\d+(?:\.\d+)? ?(?:[kmb]|million|billion|thousand))\b|consists? of"
        r"|contains?|in total|total of",
        r"data|corp(?:us|ora)|statistic",
    ),
    "baselines": _cue(
        r"baselines?|compar\w+ (?:\w+ ){0,3}(?:against|with|to)\b|compared"
        r"|state.of.the.art (?:\w+ ){0,2}(?:do|are|is|were)"
        r"|(?:other|previous|existing) (?:models|methods|approaches|systems)",
        r"baselines?|we (?:\w+ )?compare|compared? (?:\w+ ){0,3}(?:against|with)"
        r"|following (?:\w+ )?(?:methods|models|systems)",
        r"baseline|compar|set.?up|systems",
    ),
    "metrics": _cue(
        r"metrics?|measured?|how (?:\w+ ){1,5}evaluat|evaluation (?:criteria|method)",
        r"metrics?|we (?:\w+ )?(?:report|measure|evaluate)|accuracy|f.?1\b|bleu|rouge|precision"
        r"|recall|auc|perplexity",
        r"metric|evaluation|measure",
    ),
    "results": _cue(
        r"results?\b|how (?:well|good|accurate)|how much (?:better|faster|higher|improve)|by how much"
        r"|outperform|improve"
        r"|performance|perform\w* (?:best|better|worse)|best\b|accuracy|score|beat|gain",
        r"outperform|improv|achiev|gain|better than|best|\d+\.\d+|\d ?%",
        r"result|performance|comparison|evaluation",
    ),
    "limitations": _cue(
        r"limitation|weakness|drawback|downside|shortcoming|caveat|catch\b|fail|go(?:es)? wrong"
        r"|struggle|admit",
        r"limitation|limited to|drawback|weakness|shortcoming|caveat|fails?\b|struggle|future work"
        r"|(?:does|do|may|might|would|can) ?not|we (?:\w+ )?only",
        r"limitation|error|failure|discussion|future",
    ),
    "future work": _cue(
        r"future|next steps|plan to|open (?:questions|problems)",
        r"future|we (?:plan|intend|hope|would like)|remains? (?:an )?open|we leave",
        r"future|conclu|limitation",
    ),
    "loss": _cue(r"loss|objective", r"loss|objective|minimi[sz]e|maximi[sz]e", r"loss|objective|training"),
    "model": _cue(
        r"architecture|backbone|base model|(?:what|which) (?:\w+ ){0,2}(?:models?|llms?|encoders?"
        r"|classifiers?)\b",
        r"backbone|architecture|layers?\b|we (?:\w+ )?(?:use|employ|adopt|experiment with)|based on",
        r"model|architecture|approach|method|implementation",
    ),
    "parameters": _cue(
        r"(?:many|of) (?:\w+ )?param|model size|how (?:big|large) is the (?:model|network)",
        r"param(?:eter)?s|\d(?:\.\d+)? ?[mb]\b",
        _SETUP,
    ),
    "annotation": _cue(
        r"annotat|label(?:l?ed|l?ers)|crowd|raters|human (?:eval|stud|judg)|agreement",
        r"annotat|crowd|turk|workers|kappa|agreement|experts?\b|volunteers|participants|human (?:eval"
        r"|judg|rat)",
        r"annotat|human|crowd|collect",
    ),
    "languages": _cue(
        r"(?:what|which|many|other) (?:\w+ )?languages?\b(?! model)|english",
        r"english|german|french|chinese|spanish|arabic|russian|japanese|hindi|languages",
        r"data|language|set.?up",
    ),
    "ablation": _cue(
        r"ablat|matters? most",
        r"ablat|without the|removing|variants?",
        r"ablat|analysis|effect",
        is_detail=True,
    ),
    "funding": _cue(
        r"fund|paid for|grant|sponsor",
        r"fund|grant|supported (?:\w+ ){0,2}by",
        r"acknowledg|fund",
        is_detail=True,
    ),
}


def cues_of(question: str) -> list[Cue]:
    return [cue for cue in CUES.values() if cue.question.search(question)]
