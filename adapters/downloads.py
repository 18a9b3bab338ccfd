"""Downloads an attachment from its platform's own file host, and from nowhere else."""

from collections.abc import Collection, Mapping

import httpx

from bot.errors import PaperbotError
from bot.tasks.kinds import MOST_FILE_BYTES

_TIMEOUT = httpx.Timeout(60, connect=10)
_MOST_REDIRECTS = 3


class AccessDenied(PaperbotError):
    """The platform has the file, and does not give it to the bot."""


def download(
    address: str, hosts: Collection[str], api_url: str, headers: Mapping[str, str] | None = None
) -> bytes:
    """`headers` may hold a token, so redirects are followed only among `hosts` and a proxy at `api_url`."""
    try:
        url = httpx.URL(address)
        if not _is_file_host(url, hosts, api_url):
            raise PaperbotError("it is kept on another site. Upload the file itself")
        for _ in range(_MOST_REDIRECTS + 1):
            with httpx.stream("GET", url, headers=headers, timeout=_TIMEOUT) as reply:
                if reply.next_request is None:
                    return _content(reply)
                url = reply.next_request.url
            if not _is_file_host(url, hosts, api_url):
                raise AccessDenied("I was sent to another site for it")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise PaperbotError(f"its download failed ({type(error).__name__})") from None
    raise PaperbotError("its download failed (too many redirects)")


def _is_file_host(url: httpx.URL, hosts: Collection[str], api_url: str) -> bool:
    api = httpx.URL(api_url)
    if (url.scheme, url.netloc) == (api.scheme, api.netloc):
        return True
    return url.scheme == "https" and url.host in hosts


def _content(reply: httpx.Response) -> bytes:
    if reply.status_code in (401, 403):
        raise AccessDenied(f"I was refused the file (HTTP {reply.status_code})")
    if not reply.is_success:
        raise PaperbotError(f"its download failed (HTTP {reply.status_code})")
    content = bytearray()
    for chunk in reply.iter_bytes():
        content += chunk
        if len(content) > MOST_FILE_BYTES:
            break
    return bytes(content)
