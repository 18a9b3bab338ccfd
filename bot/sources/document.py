"""The bytes of one file, unpacked and decoded, and parsed at most once for all readers."""

import gzip
import io
import json
import re
import zlib
from functools import cached_property
from typing import Any, BinaryIO

from charset_normalizer import CharsetMatch, from_bytes
from lxml import etree

from bot.sources.limits import MAX_BYTES, MAX_LINES, MAX_NESTING, MAX_PAGE_LINES
from bot.sources.listing import SourceError
from bot.sources.scrubbing import COLOUR_CODE

# Offered all that it knows, charset-normalizer takes English with a few accents for Baltic or DOS text.
_ENCODINGS = "utf_8 utf_16 utf_16_le utf_16_be utf_32 cp1252 cp1251 gb18030 big5 cp932 cp949"
_BLANK_STRETCH = re.compile(r"\n\s{10000,}+")
_NOT_TEXT = {
    b"%PDF": "a PDF. Export the papers from a reference manager as BibTeX or RIS",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"PK\x03\x04": "a zip archive or an office document, but no xlsx workbook. Unpack it, or save it as text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV",
    b"{\\rtf": "rich text. Save it as plain text",
    b"SQLite format 3": "a database. Export the papers as CSV, BibTeX or RIS",
}
_MARKDOWN = re.compile(
    r"(?m)^#{1,6} |^\||^[ >]*(?:[-*+] |\d+\. )?(?:\*\*|__|[*_][^\W_])|\]\((?:http|[/#])|\w[*_]$|"
    r"<(?:b|strong|li|h\d|td)[ >]"
)
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[\[{"]|\]\s*$))')


def read_limited(stream: BinaryIO | io.BufferedIOBase) -> bytes:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large()
    return data


def too_large() -> SourceError:
    return SourceError(f"it holds more than the limit of {MAX_BYTES // 1_000_000} MB. Split it.")


def parse_json(text: str) -> Any:
    """Raises ValueError for what is not JSON."""
    too_deep = SourceError(f"its JSON is nested deeper than the limit of {MAX_NESTING} levels.")
    try:
        parsed = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    has_few_brackets = text.count("[") + text.count("{") <= MAX_NESTING
    if has_few_brackets:
        return parsed
    level = [parsed]
    for _ in range(MAX_NESTING):
        level = _containers_inside(level)
        if not level:
            return parsed
    raise too_deep


def _containers_inside(parents: list[Any]) -> list[Any]:
    children: list[Any] = []
    for parent in parents:
        if isinstance(parent, dict):
            children += parent.values()
        elif isinstance(parent, list):
            children += parent
    return [child for child in children if isinstance(child, dict | list)]


class Document:
    def __init__(self, data: bytes, url: str | None = None) -> None:
        self.data = _unpacked(data)
        # Where it came from, for relative links.
        self.url = url
        # Records that could not be read while the rest could, by place and cause.
        self.unreadable: list[tuple[str, str]] = []
        self.notes: list[str] = []

    @cached_property
    def text(self) -> str:
        """With "\\n" for every line end."""
        for start, kind in _NOT_TEXT.items():
            if self.data.startswith(start):
                raise SourceError(f"it is {kind}.")
        candidates = from_bytes(
            self.data, cp_isolation=_ENCODINGS.split(), threshold=1, preemptive_behaviour=False
        )
        decoded = _likeliest(list(candidates))
        if decoded is None:
            raise SourceError("it is not a text file, or its encoding is unknown. Save it as UTF-8.")
        if not decoded.encoding.startswith("utf"):
            self.notes.append(f"It was read as {decoded.encoding}. If letters look wrong, save it as UTF-8.")
        text = str(decoded).lstrip("\ufeff").rstrip("\x1a\x00").replace("\r\n", "\n").replace("\r", "\n")
        text = COLOUR_CODE.sub("", _BLANK_STRETCH.sub("\n\n", text))
        opening = text[:4000]
        control_characters = re.findall("[\x00-\x08\x0e-\x1a]", opening)
        if len(control_characters) > max(3, len(opening) // 50):
            raise SourceError("it is not a text file.")
        if not text or text.isspace():
            raise SourceError("it is empty.")
        if text.count("\n") > MAX_LINES:
            raise SourceError(f"it has more than the limit of {MAX_LINES:,} lines. Split it.")
        return text

    @cached_property
    def json(self) -> Any:
        """The parsed JSON, a list for JSON Lines, or None for any other file."""
        text = _without_wrapping(self.text)
        if not _JSON_START.match(text):
            return None
        try:
            return parse_json(text)
        except json.JSONDecodeError as error:
            rows = self._json_lines(text)
            if rows is not None:
                return rows
            starts_with_markdown_link = re.match(r"\s*\[[^\n]*\]\(", self.text[:500])
            if starts_with_markdown_link:
                return None
            raise SourceError(
                f"its JSON is broken or cut off at line {error.lineno}, column {error.colno}: {error.msg}."
            ) from None
        except ValueError:
            raise SourceError("its JSON holds a number that is too long.") from None

    def _json_lines(self, text: str) -> list[Any] | None:
        """None unless half of the lines are objects or lists."""
        rows = []
        problems = []
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip():
                continue
            try:
                row = parse_json(line.rstrip(", "))
            except (ValueError, SourceError) as error:
                problems.append((f"line {number}", f"not valid JSON ({getattr(error, 'msg', error)})"))
                continue
            if isinstance(row, dict):
                row = NumberedLine(row, number)
            rows.append(row)
        containers = sum(isinstance(row, dict | list) for row in rows)
        if 2 * containers < len(rows) + len(problems):
            return None
        self.unreadable += problems
        return rows

    @cached_property
    def is_html(self) -> bool:
        opening = self.text[:5000].lstrip()
        tag = re.search(
            r"(?i)<(?:!doctype html|html|head|body|div|table|ul|ol|dl|section|h[1-6]|p)[\s>]", opening
        )
        is_other_xml = re.search(
            r"<(?:rss|feed|collection|rdf:RDF|dblp|records|PubmedArticleSet)[\s>]", opening
        )
        is_markdown = "<html" not in opening.lower() and re.search(r"(?m)^#{1,6} ", self.text)
        return opening.startswith("<") and bool(tag) and not is_other_xml and not is_markdown

    @cached_property
    def is_markdown(self) -> bool:
        # An abstract in copied text may hold some Markdown too.
        return len(_MARKDOWN.findall(self.page_text)) > max(1, self.text.count("\n") / 200)

    @cached_property
    def page_text(self) -> str:
        if self.text.count("\n") > MAX_PAGE_LINES:
            raise SourceError(
                f"it is in no known format, and too long for a page (over {MAX_PAGE_LINES:,} lines)."
            )
        return self.text

    @cached_property
    def xml(self) -> Any:
        """The root element, or None for a file that is not XML."""
        text = self.text.lstrip()
        if not re.match(
            r"(?:<!--.*?-->\s*)?<(?:\?xml|!DOCTYPE|rss|feed|collection|volume|rdf:|dblp|xml|records|Pubmed)",
            text,
            re.S,
        ):
            return None
        if self.is_html:
            return None
        if "<!ENTITY" in text:
            raise SourceError("it defines XML entities, which are not expanded. Save it without them.")
        parser = etree.XMLParser(
            encoding="utf-8", resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True
        )
        try:
            return etree.fromstring(text.encode(errors="replace"), parser)
        except etree.XMLSyntaxError as error:
            raise SourceError(f"its XML is broken, cut off or nested too deeply: {error.msg}.") from None


class NumberedLine(dict[str, Any]):
    """An object of a JSON Lines file, which knows its line."""

    def __init__(self, values: dict[str, Any], number: int) -> None:
        super().__init__(values)
        self.number = number


def _likeliest(candidates: list[CharsetMatch]) -> CharsetMatch | None:
    """By the library's own ranking, one Western table in ten is East Asian text, and so is some UTF-8."""
    is_western = False
    for candidate in candidates:
        if "utf_8" in candidate.could_be_from_charset:
            return candidate
        if "cp1252" in candidate.could_be_from_charset and candidate.chaos < 0.1:
            is_western = True
    for candidate in candidates:
        if not (is_western and candidate.multi_byte_usage):
            return candidate
    return None


def _without_wrapping(text: str) -> str:
    """JSON copied from a chat or a script may have a Markdown fence around it, or comment lines above it."""
    above = re.match(r"(?:\s*+(?:```|//|# )[^\n]*\n){1,20}", text)
    if not above:
        return text
    rest = text[above.end() :].rstrip().removesuffix("```")
    return "\n" * above[0].count("\n") + rest


def _unpacked(data: bytes) -> bytes:
    # A server may pack a file that is packed already.
    for _ in range(2):
        if data.startswith(b"\x1f\x8b"):
            try:
                data = read_limited(gzip.GzipFile(fileobj=io.BytesIO(data)))
            except (OSError, EOFError, zlib.error) as error:
                raise SourceError(f"its gzip data is damaged or cut off ({error}).") from None
    return data
