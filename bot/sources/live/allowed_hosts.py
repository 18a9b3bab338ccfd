"""The hosts that chat may ask, and the pace that each allows."""

from dataclasses import dataclass

import httpx

from bot.papers.archives import NAMES
from bot.sources.listing import SourceError


@dataclass(frozen=True)
class Archive:
    name: str
    seconds_between: float
    hosts: tuple[str, ...]
    # Where only a part of a host is meant.
    paths: tuple[str, ...] = ("/",)
    # Set where a part of an archive has a rate limit of its own.
    part: str = ""

    @property
    def key(self) -> str:
        """Of its turns."""
        return f"{self.name} {self.part}".strip()


_OPENREVIEW_API = ("api2.openreview.net", "api.openreview.net")
ARXIV = Archive("arXiv", 3, ("export.arxiv.org", "arxiv.org"))
# It has been seen to allow 36 downloads an hour.
OPENREVIEW_PDFS = Archive("OpenReview", 100, ("openreview.net", *_OPENREVIEW_API))
ARCHIVES = (
    ARXIV,
    Archive("OpenReview", 1, _OPENREVIEW_API, ("/notes", "/login"), "notes"),
    OPENREVIEW_PDFS,
    Archive("PMLR", 1, ("proceedings.mlr.press",)),
    Archive("PMLR", 1, ("raw.githubusercontent.com",), ("/mlresearch/",)),
    Archive("the ACL Anthology", 1, ("aclanthology.org",)),
    Archive("NeurIPS", 1, ("proceedings.neurips.cc", "papers.neurips.cc", "papers.nips.cc")),
    Archive("ICLR", 1, ("proceedings.iclr.cc",)),
    Archive("CVF", 1, ("openaccess.thecvf.com",)),
    Archive("Crossref", 0.25, ("api.crossref.org",), ("/works/",)),
)


def is_archive_host(host: str) -> bool:
    return any(host in archive.hosts for archive in ARCHIVES)


def archive_of(url: httpx.URL) -> Archive:
    """Raises SourceError for any other address."""
    is_plain = (
        url.scheme in ("http", "https") and url.port is None and not url.userinfo and ".." not in url.path
    )
    for archive in ARCHIVES:
        if is_plain and url.host.removeprefix("www.") in archive.hosts and url.path.startswith(archive.paths):
            return archive
    raise SourceError(f"its link leads to {url.host or 'no host'}, and I fetch only from {NAMES}")
