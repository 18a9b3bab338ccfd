"""The live sources, by the word before the colon."""

from collections.abc import Callable
from functools import partial

from bot.sources.collector import Collector
from bot.sources.live import arxiv, cvf, dblp, hugging_face, openreview, static_files, virtual_site
from bot.sources.live.fetching import Fetcher
from bot.sources.readers.virtual_site import SITES

# Takes what follows the colon.
Client = Callable[[str, Fetcher, Collector], None]

CLIENTS: dict[str, Client] = {
    **{conference: partial(virtual_site.read, conference) for conference in SITES},
    **{conference: partial(cvf.read, conference) for conference in ("cvpr", "iccv", "wacv")},
    "dblp": dblp.read,
    "acl": static_files.read_acl,
    "pmlr": static_files.read_pmlr,
    "openreview": openreview.read,
    "arxiv": arxiv.read,
    "hf": hugging_face.read,
}
