"""Links and paper ids, in the one spelling by which they are compared."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from bot.papers.placeholders import is_placeholder
from bot.papers.record import Facts

URL = re.compile(r"https?://[^\s<>\"|`“”]+", re.IGNORECASE)

_NEW_ARXIV = r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}"
_OLD_ARXIV = r"[a-z]+(?:-[a-z]+)?(?:\.[a-z]{2})?/\d\d(?:0[1-9]|1[0-2])\d{3}"
_ARXIV = rf"({_NEW_ARXIV}|{_OLD_ARXIV})(?:v\d+)?(?!\d)"
_DOI = r"10\.\d{4,9}(?:/|%2[Ff])[^\s\"|]+"
_ACL = r"\d{4}\.[a-z][a-z0-9]*-[a-z0-9]+\.\d+|[a-z]\d\d-\d{4}"

_ARXIV_ID = re.compile(
    rf"(?:(?:oai:)?arxiv(?:\.org)?[:./]\s*|/?(?:abs|pdf)/)?{_ARXIV}(?:\.pdf)?(?:\s*\[.*\])?", re.IGNORECASE
)
_DOI_ID = re.compile(rf"(?:doi:?\s*)?({_DOI})", re.IGNORECASE)
_OPENREVIEW_ID = re.compile(r"[\w-]{6,40}", re.ASCII)
_ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]*)([^#]*)", re.IGNORECASE)
_ARXIV_PATH = re.compile(rf"/(?:abs|pdf|html|overview|papers?)/{_ARXIV}", re.IGNORECASE)
_ARXIV_HOSTS = ("arxiv.org", "alphaxiv.org", "huggingface.co", "hf.co")
_OPENREVIEW_PATH = re.compile(r"/(?:forum|pdf|attachment)\?(?:.*&)?id=([\w-]+)")
_ACL_PATH = re.compile(rf"/({_ACL})(?:v\d+)?(?:/|\.pdf|\.bib)?(?:\?|$)", re.IGNORECASE)
_PMLR_PATH = re.compile(
    r"/(?:mlresearch/)?([vr]\d+)/(?:\w+/assets/)?([\w%-]+(?:[.'](?!html?\b|pdf\b)[\w%-]+)*)"
)
_DOI_PATH = re.compile(r"/(?:doi/(?:abs/|full/|pdf/|epdf/)?|article/|chapter/)?(10\.\d{4,9}/[^?\s]+)")
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid)=[^&]*&?")
_REPOSITORY = re.compile(
    r"(?<![\w.-])(?:https?://)?(?:www\.)?"
    r"(?:(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com)/[\w.-]+|anonymous\.4open\.science/r)"
    r"/[\w.-]+[\w./#%+=?~-]*",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    rf"(?P<url>{URL.pattern}|(?<![\w./-])(?:www\.)?"
    r"(?:arxiv\.org|doi\.org|openreview\.net|aclanthology\.org|proceedings\.mlr\.press|huggingface\.co(?=/papers))"
    r"/[^\s<>\"|`]+)"
    rf"|(?P<doi>(?<![\w./])(?:doi:?\s?)?{_DOI})"
    rf"|(?P<arxiv>(?:\barxiv[:./]?\s?|(?<![\w./-])/?(?:abs|pdf)/){_ARXIV}"
    rf"|(?<![\w./-])(?:{_NEW_ARXIV}|{_OLD_ARXIV})(?:v\d+)?(?!\w|\.\d))"
    rf"|(?P<acl>(?<![\w./-])(?-i:\d{{4}}\.[a-z][a-z0-9]*-[a-z0-9]+\.\d+|[A-Z]\d\d-\d{{4}})(?![\w-]))",
    re.IGNORECASE,
)


def trim_link(link: str) -> str:
    """Without the punctuation of the sentence around it."""
    link = link.rstrip(".,;:!?'*’…>")
    for opening, closing in ("()", "[]", "{}"):
        surplus = link.count(closing) - link.count(opening)
        if surplus > 0:
            link = link.rsplit(closing, surplus)[0].rstrip(".,;:!?")
    return link


def web_link(text: str | None) -> str | None:
    """The text as an http(s) link with a host and no credentials, or None."""
    found = re.fullmatch(r"(https?)://([\w-]+(?:\.[\w-]+)+(?::\d+)?)([/?#].*)?", (text or "").strip(), re.I)
    if not found:
        return None
    scheme, host, path = found.groups(default="")
    path = re.sub(r"^//+", "/", path)
    path = re.sub(r"[\s<>\"|\\{}]", lambda unsafe: quote(unsafe[0]), path)
    return f"{scheme.lower()}://{host.lower()}{path}"


def repository_link(text: str) -> str | None:
    """The first link to a code repository in the text."""
    found = "/" in text and _REPOSITORY.search(text)
    if not found:
        return None
    link = trim_link(found[0])
    if "://" not in link:
        link = f"https://{link}"
    return web_link(link)


def arxiv_id_of(text: str) -> str | None:
    """From an id or a link, without the version."""
    if found := _ARXIV_ID.fullmatch(text.strip()):
        return re.sub(r"\.[a-z]{2}/", "/", found[1].lower())
    return _linked_id("arxiv", text)


def doi_of(text: str) -> str | None:
    """From a DOI or a link, in lower case."""
    text = unescaped(text.strip())
    # Some exports write more after it.
    if found := _DOI_ID.match(text):
        return unquote(found[1]).lower().rstrip(".,;")
    return _linked_id("doi", text.partition(" ")[0])


def unescaped(text: str) -> str:
    """As BibTeX writes it: "\\_" or "{$<$}"."""
    return re.sub(r"\\(?=\W|_)|[{}]|\$(?=[<>])|(?<=[<>])\$", "", text.replace("\\textunderscore", "_"))


def openreview_id_of(text: str) -> str | None:
    if is_placeholder(text):
        return None
    if _OPENREVIEW_ID.fullmatch(text.strip()):
        return text.strip()
    return _linked_id("openreview", text)


def _linked_id(kind: str, link: str) -> str | None:
    linked_kind, _, identifier = link_key(link.strip()).partition(":")
    if linked_kind != kind:
        return None
    return identifier


def link_key(link: str) -> str:
    """The key of the paper that a link leads to; for an unknown site, "url:" and the link, normalised."""
    address = _ADDRESS.match(link)
    assert address  # every part of the pattern is optional
    host = address[1].lower()
    path = re.sub("^//+", "/", address[2])
    if host.endswith(_ARXIV_HOSTS) and (found := _ARXIV_PATH.match(path)):
        return f"arxiv:{arxiv_id_of(found[1])}"
    if host.endswith("openreview.net") and (found := _OPENREVIEW_PATH.match(path)):
        return f"openreview:{found[1]}"
    if host in ("aclanthology.org", "aclweb.org") and (found := _ACL_PATH.search(path)):
        return _acl_key(found[1])
    is_pmlr = host == "proceedings.mlr.press" or path.startswith("/mlresearch/")
    if is_pmlr and (found := _PMLR_PATH.match(path)):
        return f"pmlr:{found[1]}/{found[2]}"
    if "/10." in path and (found := _DOI_PATH.match(unquote(unescaped(path)))):
        return _doi_key(found[1])
    return f"url:{host}{_TRACKING.sub('', path).rstrip('/?&')}"


def _acl_key(identifier: str) -> str:
    """As in "2020.acl-main.1", or before 2020 in "P19-1001"."""
    if identifier[0].isdigit():
        return f"acl:{identifier.lower()}"
    return f"acl:{identifier.upper()}"


def _doi_key(doi: str) -> str:
    doi = unquote(unescaped(doi)).lower()
    if doi.startswith("10.48550/") and (arxiv_id := arxiv_id_of(doi.partition("/")[2])):
        return f"arxiv:{arxiv_id}"
    return f"doi:{doi}"


def _references(text: str) -> Iterator[tuple[int, int, str]]:
    for found in _REFERENCE.finditer(text):
        written = trim_link(found[0])
        if found["url"]:
            key = link_key(written.replace("&amp;", "&"))
        elif found["doi"]:
            key = _doi_key(written[written.index("10.") :])
        elif found["arxiv"]:
            key = f"arxiv:{arxiv_id_of(re.sub(r'(?i)^arxiv[:./]?', '', written))}"
        else:
            key = _acl_key(written)
        yield found.start(), found.start() + len(written), key


def find_references(text: str) -> list[str]:
    """A key such as "arxiv:2101.00001" for each paper link or id in free text, in order and once each."""
    return list(dict.fromkeys(key for _, _, key in _references(text)))


def reference_spans(text: str) -> list[tuple[int, int]]:
    return [(start, end) for start, end, _ in _references(text)]


def remove_references(text: str) -> str:
    """What is left of the text without its links and ids."""
    kept = []
    position = 0
    for start, end, _ in _references(text):
        kept.append(text[position:start])
        position = end
    kept.append(text[position:])
    return " ".join(re.sub(r"<\s*>|\(\s*\)", " ", " ".join(kept)).split())


def references_of(facts: Facts) -> set[str]:
    """The keys by which find_references would name this paper."""
    keys = {link_key(link) for link in (facts.url, facts.pdf) if link}
    if facts.arxiv_id:
        keys.add(f"arxiv:{facts.arxiv_id}")
    if facts.openreview_id:
        keys.add(f"openreview:{facts.openreview_id}")
    if facts.doi:
        keys.add(_doi_key(facts.doi))
        if facts.doi.startswith("10.18653/") and (found := _ACL_PATH.search(facts.doi)):
            keys.add(_acl_key(found[1]))
    return keys
