"""What the words for a decision or a kind of event say about a paper."""

import re
import unicodedata

from bot.papers.record import Track

NOT_A_PAPER = "not a paper"
UNDECIDED = "not decided"
SENT_TO_WORKSHOP = "sent to the workshop track"

_REFUSALS = {
    "withdrawn": r"withdr[ae]w|retracted",
    "rejected": r"reject|declined|not accepted|^submitted to\b|\d{4} submitted$",
    SENT_TO_WORKSHOP: r"invite to workshop",
    UNDECIDED: r"under.review|awaiting|decision.pending|^(?:pending|submitted|undecided)$|"
    r"/submission$|\d{4} conference submission$",
}
_OTHER_EVENT = re.compile(
    r"(?i)(?:invited|keynote|plenary|expo|sponsor)(?: (?:talk|speaker|"
    r"lecture|session|panel|workshop|demo\w*))*|"
    r"tutorials?|panel|social|(?:coffee |lunch )?break|lunch|remarks|reception|registration|town hall|"
    r"affinity \w+|front ?matter|proceedings|editorship|conference review|"
    r"(?:official|meta)[ _](?:review|comment)"
)
_TRACKS: dict[Track, str] = {
    "oral": r"(?<![a-z])(?:conditional)?oral|top.5%|accept\W+talk|^talk\b|"
    r"^(?:long|contributed) (?:talk|presentation)",
    "spotlight": r"spotlight|highlight|top.25%",
    "poster": r"poster(?!ior)",
}
_AWARD = re.compile(
    r"(?i)(?:(?:best|outstanding|distinguished)(?: [\w&-]+){0,4}? papers?(?: awards?)?|"
    r"test[ -]of[ -]time(?: award)?|"
    r"honou?rable mention|award (?:candidate|nominee))"
    r"(?:[ :,(–-]+(?:runners?[ -]ups?|honou?rable mentions?|finalist|nominee|candidate|winner)\)?)?"
)


def refusal_in(text: str) -> str | None:
    """Why a paper with this decision, status or OpenReview venue stays out."""
    text = text.strip().lower()
    for reason, pattern in _REFUSALS.items():
        if re.search(pattern, text):
            return reason
    return None


def is_other_event(kind: str) -> bool:
    return bool(_OTHER_EVENT.fullmatch(kind.strip()))


def track_in(text: str) -> Track | None:
    text = unicodedata.normalize("NFKC", text).lower()
    for track, pattern in _TRACKS.items():
        if re.search(pattern, text):
            return track
    return None


def award_in(text: str) -> str | None:
    found = _AWARD.search(text)
    return found[0] if found else None
