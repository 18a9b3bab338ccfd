"""One spelling for each venue, from the many that sources use."""

import re
import unicodedata
from functools import lru_cache

ARXIV_FEED = "arXiv"
HUGGING_FACE_FEED = "Hugging Face daily papers"

# Order matters: the first long name that matches wins.
_LONG_NAMES = {
    "Findings": "findings of (?:the )?(?:association for computational linguistics|acl|emnlp|naacl)",
    "TACL": "transactions of the association for computational linguistics",
    "NAACL": "(?:north american|nations of the americas) chapter of the association for computational",
    "EACL": "european chapter of the association for computational",
    "AACL": "asia-pacific chapter of the association for computational",
    "ACL": "meeting (?:of|on) (?:the )?association (?:for|of) computational linguistics",
    "EMNLP": "empirical methods in natural language processing",
    "COLING": "international conference on computational linguistics$",
    "CoNLL": "conference on computational natural language learning",
    "LREC": "language resources and evaluation conference|conference on language resources and evaluation",
    "NeurIPS": "neural information processing systems",
    "ICML": "international conference on machine learning$",
    "ICLR": "international conference on learning representations",
    "AISTATS": "conference on artificial intelligence and statistics",
    "UAI": "uncertainty in artificial intelligence",
    "COLT": "conference on learning theory",
    "CoRL": "conference on robot learning",
    "COLM": "conference on language modeling",
    "AAAI": "aaai conference on artificial intelligence$",
    "IJCAI": "international joint conference on artificial intelligence",
    "CVPR": "(?:ieee|cvf).* conference on computer vision and pattern recognition",
    "ICCV": "(?:ieee|cvf).* international conference on computer vision$",
    "ECCV": "european conference on computer vision|computer vision \\W+ eccv",
    "WACV": "winter conference on applications of computer vision",
    "MIDL": "medical imaging with deep learning",
    "MLSys": "of machine learning and systems",
    "JMLR": "^(?:the )?journal of machine learning research$",
    "TMLR": "transactions on machine learning research",
}
_SHORT_NAMES = """AAMAS ACML AutoML BMVC CIKM CoLLAs ECAI ECIR FAccT FroCoS ICASSP ICDM ICRA IJCNLP INLG
    Interspeech IROS ISMIR KDD L4DC MICCAI RecSys RLC SemEval SIGDIAL SIGGRAPH SIGIR SIGMOD VLDB WMT WSDM
    3DV"""
# Ordinary words too, so in a file's name they count only before a year.
_ALSO_WORDS = ("ALT", "CHI", "CL", "LoG", "RSS", "WWW", "Findings")
_KNOWN = {name.lower(): name for name in (*_LONG_NAMES, *_SHORT_NAMES.split(), *_ALSO_WORDS)} | {
    "nips": "NeurIPS"
}
_YEAR = re.compile(r"(?<!\d)(?:19[0-9]\d|20\d\d)(?!\d)")
_FILLER = re.compile(
    r"(?i)\b(?:proceedings|proc|of|the|in|conference|main|track|accept(?:ed)?|papers?|long|short|hlt|cc|"
    r"(?:conditional ?)?(?:orals?|spotlights?|posters?)+|highlight|"
    r"notable|top|regular|talk|position|submission|"
    r"datasets|and|benchmarks?|round|thecvf|com|org|robot-learning|"
    r"colmweb|auai|aclweb|ieee|cvf|acm)\b|\d+|[\W_]+"
)


def year_in(text: str) -> int | None:
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def is_arxiv(venue: str) -> bool:
    return bool(re.match(r"(?i)\s*(?:arxiv|corr\b)", venue))


def is_known(venue: str | None) -> bool:
    return (venue or "").lower() in _KNOWN


def names_known_venue(written: str) -> bool:
    venue, _ = parse_venue(written)
    return is_known(venue)


@lru_cache(maxsize=4096)
def parse_venue(written: str) -> tuple[str | None, int | None]:
    """The venue and year in "ICLR 2021 Poster", "ICLR.cc/2021/Conference" or a proceedings title."""
    text = unicodedata.normalize("NFKC", written)
    text = re.sub("[{}]", "", text).replace("\\&", "&")
    text = " ".join(text.split())
    if not text or is_arxiv(text) or "://" in text:
        return None, None
    year = year_in(text)
    if re.search(r"(?i)(?<![a-z])workshops?(?![a-z])", text):
        venue = _workshop_name(text)
    else:
        venue = _known_name(text)
    if venue:
        return venue, year
    if openreview_group := re.fullmatch(r"(?:\S+/)?([^/\s.]+)(?:\.\w+)?/\d{4}(?:/\S*)?", text):
        return openreview_group[1], year
    without_year = re.sub(rf"^{year} |[ ,]*\(?{year}\)?(?i: (?:poster|oral|spotlight))?$", "", text)
    return without_year or None, year


def _workshop_name(text: str) -> str | None:
    """After its host, as in "ICML 2024 Workshop on X" or "X Workshop @ ICML"."""
    before_workshop = re.split("(?i)workshop", text)[0]
    after_at_sign = text.rpartition("@")[2]
    host = _known_name(before_workshop) or _known_name(after_at_sign)
    if not host:
        return None
    return f"{host} Workshop"


def _known_name(text: str) -> str | None:
    undated = re.sub(r"(?<=[A-Za-z])(?=\d\d)|_", " ", text)
    if name := _KNOWN.get(text.lower().strip()) or _KNOWN.get(_FILLER.sub("", undated).lower()):
        return name
    name_only = re.sub(r"[\s,.\d-]*(?:[(:,].*)?$", "", text.lower())
    for name, pattern in _LONG_NAMES.items():
        if re.search(pattern, name_only):
            return name
    bracketed = re.search(r"\(([A-Za-z]+)[ '’\d]*\)", text)
    if not bracketed:
        return None
    return _KNOWN.get(bracketed[1].lower())


def venue_mentioned(text: str) -> tuple[str | None, int | None]:
    """A well-known venue and a year in a file's name or a page's heading. Two of either tell nothing."""
    # A whole date says when the file was saved.
    text = re.sub(r"(?<!\d)20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?!\d)", " ", text)
    venues = set()
    years = {int(year) for year in _YEAR.findall(text) if 1950 <= int(year) < 2047}
    for word, digits in re.findall(r"([A-Za-z]+)(?=[ _.'’-]?(\d*))", text):
        name = _KNOWN.get(word.lower())
        if not name or (name in _ALSO_WORDS and len(digits) != 4):
            continue
        if "workshop" in text.lower():
            name = f"{name} Workshop"
        venues.add(name)
        is_short_year = len(digits) == 2 and digits < "40" and re.search(rf"{word}['’]?{digits}", text)
        if is_short_year and not years:
            years.add(2000 + int(digits))
    venue = venues.pop() if len(venues) == 1 else None
    year = years.pop() if len(years) == 1 else None
    return venue, year


def venue_of_link(link: str) -> tuple[str | None, int | None]:
    """For the conference sites and the ACL Anthology, whose addresses name both."""
    found = re.match(
        r"(?i)https?://(?:\w+\.)??(?P<venue>\w+)\.(?:cc|org|thecvf\.com|"
        r"ecva\.net)/+(?:virtual|Conferences|paper(?:_files/paper)?)"
        r"/(?P<year>\d{4})/",
        link,
    )
    found = found or re.match(r"https?://aclanthology\.org/(?P<year>\d{4})\.(?P<venue>[a-z]+)-", link)
    if not found or not is_known(found["venue"]):
        return None, None
    return _KNOWN[found["venue"].lower()], int(found["year"])
