"""openreview:<venue id>: a venue's accepted papers, from API v2 or, for older venues, v1."""

import re
import time
from typing import Any

from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.live.fetching import Fetcher, Refused, json_of
from bot.sources.readers.json_table import add_json

_V2 = "api2.openreview.net"
_V1 = "api.openreview.net"
_PAGE_SIZE = 1000
_MOST_PAGES = 100
_SECONDS_BETWEEN_PAGES = 1
_LOGIN_NEEDED = "OpenReview needs a login. Set OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD."
# A token lasts an hour.
_TOKEN_SECONDS = 3000
# A wrong password that is tried again and again could lock the account.
_AFTER_REFUSAL_SECONDS = 600
# What v1 gives for a field that a venue hides.
HIDDEN = ""


class LoginNeeded(SourceError):
    """It may work once the operator has set or corrected the login."""


class Forbidden(SourceError):
    """The login may not read this."""


def read(venue_id: str, fetcher: Fetcher, collector: Collector) -> None:
    if not re.fullmatch(r"[\w.-]+(?:/[\w.-]+)*", venue_id):
        raise SourceError("name a venue by its id, as in openreview:ICLR.cc/2024/Conference.")
    # On v1 a rejected paper may carry the venue's id, and the decision may stand only in a reply.
    queries = (
        (_V2, {"content.venueid": venue_id}),
        (_V1, {"invitation": f"{venue_id}/-/Blind_Submission", "details": "replies"}),
        (_V1, {"content.venueid": venue_id, "details": "replies"}),
    )
    for host, query in queries:
        if notes := _all_notes(host, query, fetcher, collector):
            collector.listing.format = add_json(notes, collector)
            return
    raise SourceError(
        "OpenReview shows no papers for this venue. Check its id, and whether decisions are public yet."
    )


def read_note(forum: str, fetcher: Fetcher, collector: Collector) -> None:
    if found := find_note(forum, fetcher):
        _, note = found
        add_json([note], collector)


def find_note(forum: str, fetcher: Fetcher) -> tuple[str, dict[str, Any]] | None:
    """With the host that has it."""
    for host in (_V2, _V1):
        for note in _page(host, {"id": forum}, fetcher)["notes"]:
            if isinstance(note, dict) and note.get("id") == forum and isinstance(note.get("content"), dict):
                return host, note
    return None


def is_public(note: dict[str, Any]) -> bool:
    readers = note.get("readers")
    is_withheld = note.get("nonreaders") or note.get("ddate")
    return isinstance(readers, list) and "everyone" in readers and not is_withheld


def log_in(fetcher: Fetcher) -> dict[str, str]:
    """The headers for a request. Without a login in the settings there are none."""
    if not fetcher.services.has_openreview_login:
        return {}
    login = fetcher.openreview_login
    with login.lock:
        if time.monotonic() >= login.good_until:
            try:
                login.token = _new_token(fetcher)
                login.refusal = ""
                login.good_until = time.monotonic() + _TOKEN_SECONDS
            except LoginNeeded as refusal:
                login.refusal = str(refusal)
                login.good_until = time.monotonic() + _AFTER_REFUSAL_SECONDS
        if login.refusal:
            raise LoginNeeded(login.refusal)
        return {"Authorization": f"Bearer {login.token}"}


def _new_token(fetcher: Fetcher) -> str:
    account = {"id": fetcher.services.openreview_username, "password": fetcher.services.openreview_password}
    try:
        reply = json_of(fetcher.service(_V2, "/login", method="POST", json=account), _V2)
    except Refused as refusal:
        if refusal.status not in (400, 401, 403):
            raise
        raise LoginNeeded(
            "OpenReview refused the login. Check OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD."
        ) from None
    # The token comes as a cookie too, which a mirror would get with every other source's request.
    fetcher.http.cookies.clear()
    if isinstance(reply, dict) and reply.get("mfaPending"):
        raise LoginNeeded(
            "this OpenReview account uses two-factor login, which paperbot cannot do. Use another."
        )
    if not (isinstance(reply, dict) and reply.get("token")):
        raise SourceError("OpenReview's reply to the login holds no token.")
    return str(reply["token"])


def _all_notes(host: str, query: dict[str, str], fetcher: Fetcher, collector: Collector) -> list[Any]:
    notes: dict[str, Any] = {}
    offset = 0
    count = None
    for _ in range(_MOST_PAGES):
        try:
            reply = _page(host, query | {"limit": str(_PAGE_SIZE), "offset": str(offset)}, fetcher)
        except SourceError as error:
            if not notes:
                raise
            collector.cut_short(f"the list is cut off after {len(notes):,} notes: {error}")
            break
        known = len(notes)
        for note in reply["notes"]:
            if isinstance(note, dict):
                notes[str(note.get("id"))] = note
        offset += len(reply["notes"])
        if isinstance(reply.get("count"), int):
            count = reply["count"]
        if len(notes) == known or (count is not None and offset >= count):
            if count and len(notes) < count:
                collector.cut_short(f"the list is cut off: OpenReview gave {len(notes):,} of {count:,} notes")
            break
        fetcher.services.sleep(_SECONDS_BETWEEN_PAGES)
    else:
        collector.cut_short(f"the list is cut off after {_MOST_PAGES} pages")
    return list(notes.values())


def _page(host: str, query: dict[str, str], fetcher: Fetcher) -> dict[str, Any]:
    login_error: SourceError = LoginNeeded(_LOGIN_NEEDED)
    if fetcher.services.has_openreview_login:
        login_error = LoginNeeded("OpenReview refused this account, or asked for a browser check.")
    try:
        document = _ask_for_notes(host, query, fetcher)
    except Refused as refusal:
        if refusal.status == 404:
            return {"notes": []}
        if refusal.status == 403 and "id" in query and b"ForbiddenError" in refusal.body:
            raise Forbidden("OpenReview does not show it to this account.") from None
        if refusal.status in (401, 403):
            raise login_error from None
        raise
    if document.is_html:
        raise login_error
    reply = json_of(document, host)
    if not (isinstance(reply, dict) and isinstance(reply.get("notes"), list)):
        raise SourceError(f"{host} sent JSON that holds no notes.")
    for note in reply["notes"]:
        _hide_private_fields(note)
    return reply


def _ask_for_notes(host: str, query: dict[str, str], fetcher: Fetcher) -> Document:
    headers = log_in(fetcher)
    try:
        return fetcher.service(host, "/notes", params=query, headers=headers)
    except Refused as refusal:
        if refusal.status != 401 or not headers:
            raise
    # The token has ended early.
    fetcher.openreview_login.good_until = 0
    return fetcher.service(host, "/notes", params=query, headers=log_in(fetcher))


def _hide_private_fields(note: Any) -> None:
    """On v2 a field of a public note can have fewer readers, as the authors have during a blind review."""
    if not (isinstance(note, dict) and isinstance(note.get("content"), dict)):
        return
    for name, field in note["content"].items():
        if isinstance(field, dict) and "readers" in field and not is_public(field):
            note["content"][name] = HIDDEN
