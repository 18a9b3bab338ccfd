"""The way in: a path, a URL or a live source's name gives listings."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import httpx

from bot.papers.full_text import FullText, facts_of
from bot.papers.sanitizing import storable
from bot.sources.collector import Collector
from bot.sources.document import Document, read_limited, too_large
from bot.sources.formats import read_document
from bot.sources.limits import MAX_BYTES
from bot.sources.listing import Listing, ReadOptions, SourceError
from bot.sources.live.fetching import Fetcher
from bot.sources.live.lookup import look_up
from bot.sources.live.registry import CLIENTS
from bot.sources.texts.errors import UnreadableText
from bot.sources.texts.markup import read_markup
from bot.sources.texts.pdf import is_pdf, read_pdf

_URL = re.compile(r"(https?://)(?:[^/?#]*@)?([^/?#]*)([^?#]*)", re.IGNORECASE)


def is_remote(target: str) -> bool:
    """A URL or a live source."""
    prefix, colon, _ = target.partition(":")
    return bool(_URL.match(target) or (colon and prefix.lower() in CLIENTS))


def read_source(target: str, options: ReadOptions, http: httpx.Client) -> Iterator[Listing | SourceError]:
    """One item for each file. A file that cannot be read gives its error, and the rest go on."""
    fetcher = Fetcher(http, options.services)
    if target == "-":
        yield _attempt("standard input", partial(_read_standard_input, options, fetcher))
    elif url := _URL.match(target):
        # Without a password or query, which may hold a secret.
        scheme, host, path = url.groups()
        name = scheme + host + path
        yield _attempt(name, partial(_read_url, target, name, host, options, fetcher))
    elif is_remote(target):
        yield _attempt(target, partial(_read_live, target, options, fetcher))
    else:
        yield from _read_path(target, options, fetcher)


def _read_path(target: str, options: ReadOptions, fetcher: Fetcher) -> Iterator[Listing | SourceError]:
    try:
        files = _files_by_name(target)
    except OSError as error:
        yield SourceError(f"{storable(target)}: {error.strerror}.")
        return
    except SourceError as error:
        yield SourceError(f"{storable(target)}: {error}")
        return
    for name, path in files.items():
        yield _attempt(name, partial(_read_file, path, options, fetcher))


def _files_by_name(target: str) -> dict[str, Path]:
    root = Path(target)
    if not target or not root.exists():
        problem = "there is no such file or folder."
        if ":" in target:
            problem += " The live sources are " + ", ".join(f"{name}:" for name in CLIENTS)
        raise SourceError(problem)
    if not root.is_dir():
        return {storable(target): root}
    files = {storable(str(path.relative_to(root))): path for path in _files_in(root)}
    if not files:
        raise SourceError("the folder holds no files.")
    return files


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, Office's lock files, and the folder that a browser saves beside a page."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "__MACOSX")) or path.name in ("Thumbs.db", "desktop.ini"):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not _belongs_to_saved_page(path):
            yield from _files_in(path)


def _belongs_to_saved_page(folder: Path) -> bool:
    if not folder.name.endswith("_files"):
        return False
    page = folder.name.removesuffix("_files")
    return folder.with_name(f"{page}.html").exists() or folder.with_name(f"{page}.htm").exists()


def _attempt(name: str, read: Callable[[], Listing]) -> Listing | SourceError:
    try:
        return read()
    except SourceError as error:
        return SourceError(f"{name}: {error}")
    except UnreadableText as error:
        return SourceError(f"{name}: {error}.")
    except OSError as error:
        return SourceError(f"{name}: {error.strerror or error}.")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _collect(
    document: Document, listing: Listing, options: ReadOptions, file_name: str, fetcher: Fetcher
) -> Listing:
    collector = Collector(listing, options, file_name)
    if is_pdf(document.data) or file_name.lower().endswith(".pdf"):
        return _collect_full_text(read_pdf(document.data), "PDF", collector)
    if options.full_text:
        return _collect_full_text(read_markup(document), "Full text", collector)
    read_document(document, collector)
    look_up(listing.references, fetcher, collector)
    return collector.finish()


def _collect_full_text(text: FullText, format_name: str, collector: Collector) -> Listing:
    collector.listing.format = format_name
    collector.listing.text = text
    collector.add("its first page", **facts_of(text))
    # Few PDFs name their venue, and the paper is mostly known already.
    return replace(collector.finish(), notes=[])


def _read_file(path: Path, options: ReadOptions, fetcher: Fetcher) -> Listing:
    if path.stat().st_size > MAX_BYTES:
        raise too_large()
    with path.open("rb") as file:
        data = read_limited(file)
    # A pipe's path says nothing about what comes through it.
    key = _digest(bytes(path.resolve()) if path.is_file() else data)
    listing = Listing(name=storable(path.name), key=f"file:{key}")
    return _collect(Document(data), listing, options, path.name, fetcher)


def read_upload(name: str, content: bytes, options: ReadOptions, http: httpx.Client) -> Listing:
    """Raises SourceError."""
    listing = Listing(name=storable(name), key=f"upload:{_digest(content)}")
    return _collect(Document(content), listing, options, name, Fetcher(http, options.services))


def _read_standard_input(options: ReadOptions, fetcher: Fetcher) -> Listing:
    data = read_limited(sys.stdin.buffer)
    listing = Listing(name="standard input", key=f"stdin:{_digest(data)}")
    return _collect(Document(data), listing, options, "", fetcher)


def _read_url(url: str, name: str, host: str, options: ReadOptions, fetcher: Fetcher) -> Listing:
    listing = Listing(name=name, key=f"url:{_digest(url.encode(errors='replace'))}")
    _, _, host_and_path = name.partition("://")
    _, slash, path = host_and_path.partition("/")
    file_name = ""
    if slash:
        file_name = path.rstrip("/") or host
    return _collect(fetcher.fetch(url, host), listing, options, unquote(file_name), fetcher)


def _read_live(target: str, options: ReadOptions, fetcher: Fetcher) -> Listing:
    prefix, _, what = target.partition(":")
    name = f"{prefix.lower()}:{what.strip()}"
    collector = Collector(Listing(name=name, key=name), options)
    CLIENTS[prefix.lower()](what.strip(), fetcher, collector)
    return collector.finish()
