"""One paper's record or PDF from OpenReview, for chat. The login is used only for what everyone may read."""

import logging
from typing import Any

from bot.papers.cleaning import clean
from bot.papers.record import Record
from bot.sources.collector import Collector
from bot.sources.json_rows import flattened
from bot.sources.listing import Listing, ReadOptions, SourceError
from bot.sources.live import openreview
from bot.sources.live.allowed_hosts import OPENREVIEW_PDFS
from bot.sources.live.archives import Archives
from bot.sources.live.openreview import LoginNeeded
from bot.sources.readers.json_table import add_json
from bot.sources.row_mapping import add_row

log = logging.getLogger(__name__)

WITHOUT_LOGIN = "OpenReview gives no papers without a login, so their texts come only from arXiv."
WITH_LOGIN = (
    "Set OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD to read those that arXiv lacks, "
    "and to add papers by their OpenReview links."
)
_NOT_PUBLIC = "OpenReview shows no such paper to everyone"


def record_of(archives: Archives, forum: str) -> Record:
    _, note = _public_note(archives, forum)
    collector = Collector(Listing(), ReadOptions())
    add_json([note], collector)
    if not collector.listing.records:
        # A listing leaves out what is not accepted. Someone who names a paper wants it, without a venue.
        columns = {name: [name] for name in ("title", "authors", "abstract", "keywords")}
        add_row(forum, flattened(note), columns, collector, openreview_id=forum)
    if not collector.listing.records:
        raise SourceError("its note on OpenReview has neither a title nor an abstract")
    return clean(collector.listing.records[0])


def pdf_of(archives: Archives, forum: str) -> bytes:
    _require_login(archives)
    archives.require_near_turn(OPENREVIEW_PDFS)
    host, note = _public_note(archives, forum)
    if note["content"].get("pdf") == openreview.HIDDEN:
        raise SourceError("OpenReview does not show its PDF to everyone")
    return archives.get(f"https://{host}/pdf?id={forum}", openreview.log_in(archives))


def _require_login(archives: Archives) -> None:
    if archives.services.has_openreview_login:
        return
    login = archives.openreview_login
    with login.lock:
        if not login.has_warned:
            log.warning("%s %s", WITHOUT_LOGIN, WITH_LOGIN)
        login.has_warned = True
    raise LoginNeeded("OpenReview needs a login, which whoever runs this bot can set")


def _public_note(archives: Archives, forum: str) -> tuple[str, dict[str, Any]]:
    """With the host that has it."""
    _require_login(archives)
    try:
        found = openreview.find_note(forum, archives)
    except openreview.Forbidden:
        # The same words whether or not the login may see it, so that they give nothing away.
        found = None
    if found is None:
        raise SourceError(_NOT_PUBLIC)
    host, note = found
    if not openreview.is_public(note):
        raise SourceError(_NOT_PUBLIC)
    return host, note
