"""For each cue of a question, the words that answer it and the headings under which they stand."""

import re
from dataclasses import dataclass

from bot.search.question import Cue


@dataclass(frozen=True)
class CuePatterns:
    answer: re.Pattern[str]
    heading: re.Pattern[str]


def _patterns(answer: str, heading: str) -> CuePatterns:
    return CuePatterns(re.compile(rf"\b(?:{answer})", re.I), re.compile(rf"\b(?:{heading})", re.I))


_SETUP = "set.?up|setting|implementation|training|detail|hyper|configuration"
CUE_PATTERNS = {
    Cue.OPTIMIZER: _patterns(
        answer=r"adam|sgd|adagrad|adafactor|adadelta|rmsprop|lamb\b|l-bfgs|gradient descent|optimi[sz]er",
        heading=_SETUP,
    ),
    Cue.LEARNING_RATE: _patterns(
        answer=r"learning.rate|lr\b|warm.?up|step.size|\de-\d",
        heading=_SETUP,
    ),
    Cue.BATCH_SIZE: _patterns(
        answer=r"(?:mini.?)?batch(?:.?size|es)",
        heading=_SETUP,
    ),
    Cue.EPOCHS: _patterns(
        answer=r"\d[\d,.]* ?[km]? (?:\w+ )?(?:epochs?|steps|iterations|updates)|epochs",
        heading=_SETUP,
    ),
    Cue.HARDWARE: _patterns(
        answer=r"[gtc]pus?\b|[avhpk]\d{2,4}\b|rtx|gtx|tesla|titan|nvidia|xeon|intel\b|[gm]hz"
        r"|machines with",
        heading=f"{_SETUP}|hardware|comput",
    ),
    Cue.DURATION: _patterns(
        answer=r"(?:\d+|one|two|three|four|few) ?(?:gpu.)?(?:hours?|days?|minutes?|weeks?|seconds|h)\b",
        heading=_SETUP,
    ),
    Cue.HYPERPARAMETERS: _patterns(
        answer=r"hyper.?param|we set|is set to|learning.rate|batch.size|dropout|tuned|grid search",
        heading=_SETUP,
    ),
    Cue.DATA: _patterns(
        answer=r"data ?sets?|corp(?:us|ora)|benchmarks?"
        r"|(?:experiment|evaluat|test|train)\w* (?:\w+ ){0,3}on\b|collected",
        heading=r"data|corp(?:us|ora)|benchmark|set.?up|tasks",
    ),
    Cue.SIZE: _patterns(
        answer=r"(?:\d[\d,.]*\d{3}|\d+(?:\.\d+)? ?(?:[kmb]|million|billion|thousand))\b|consists? of"
        r"|contains?|in total|total of",
        heading=r"data|corp(?:us|ora)|statistic",
    ),
    Cue.BASELINES: _patterns(
        answer=r"baselines?|we (?:\w+ )?compare|compared? (?:\w+ ){0,3}(?:against|with)"
        r"|following (?:\w+ )?(?:methods|models|systems)",
        heading=r"baseline|compar|set.?up|systems",
    ),
    Cue.METRICS: _patterns(
        answer=r"metrics?|we (?:\w+ )?(?:report|measure|evaluate)|accuracy|f.?1\b|bleu|rouge|precision"
        r"|recall|auc|perplexity",
        heading=r"metric|evaluation|measure",
    ),
    Cue.RESULTS: _patterns(
        answer=r"outperform|improv|achiev|gain|better than|best|\d+\.\d+|\d ?%",
        heading=r"result|performance|comparison|evaluation",
    ),
    Cue.LIMITATIONS: _patterns(
        answer=r"limitation|limited to|drawback|weakness|shortcoming|caveat|fails?\b|struggle|future work"
        r"|(?:does|do|may|might|would|can) ?not|we (?:\w+ )?only",
        heading=r"limitation|error|failure|discussion|future",
    ),
    Cue.FUTURE_WORK: _patterns(
        answer=r"future|we (?:plan|intend|hope|would like)|remains? (?:an )?open|we leave",
        heading=r"future|conclu|limitation",
    ),
    Cue.LOSS: _patterns(
        answer=r"loss|objective|minimi[sz]e|maximi[sz]e",
        heading=r"loss|objective|training",
    ),
    Cue.MODEL: _patterns(
        answer=r"backbone|architecture|layers?\b|we (?:\w+ )?(?:use|employ|adopt|experiment with)"
        r"|based on",
        heading=r"model|architecture|approach|method|implementation",
    ),
    Cue.PARAMETERS: _patterns(
        answer=r"param(?:eter)?s|\d(?:\.\d+)? ?[mb]\b",
        heading=_SETUP,
    ),
    Cue.ANNOTATION: _patterns(
        answer=r"annotat|crowd|turk|workers|kappa|agreement|experts?\b|volunteers|participants"
        r"|human (?:eval|judg|rat)",
        heading=r"annotat|human|crowd|collect",
    ),
    Cue.LANGUAGES: _patterns(
        answer=r"english|german|french|chinese|spanish|arabic|russian|japanese|hindi|languages",
        heading=r"data|language|set.?up",
    ),
    Cue.ABLATION: _patterns(
        answer=r"ablat|without the|removing|variants?",
        heading=r"ablat|analysis|effect",
    ),
    Cue.FUNDING: _patterns(
        answer=r"fund|grant|supported (?:\w+ ){0,2}by",
        heading=r"acknowledg|fund",
    ),
}
