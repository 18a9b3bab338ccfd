"""The live sources, by the word before the colon."""

from collections.abc import Callable
from functools import partial

from bot.sources.collector import Collector
from bot.sources.live import acl_and_pmlr, arxiv, conference_site, cvf, dblp, hugging_face, openreview
from bot.sources.live.fetching import Fetcher
from bot.sources.readers.conference_site import SITES

# Takes what follows the colon.
Client = Callable[[str, Fetcher, Collector], None]

CLIENTS: dict[str, Client] = {
    **{conference: partial(conference_site.read, conference) for conference in SITES},
    **{conference: partial(cvf.read, conference) for conference in ("cvpr", "iccv", "wacv")},
    "dblp": dblp.read,
    "acl": acl_and_pmlr.read_acl,
    "pmlr": acl_and_pmlr.read_pmlr,
    "openreview": openreview.read,
    "arxiv": arxiv.read,
    "hf": hugging_face.read,
}
