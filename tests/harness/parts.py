"""The product's own parts on a data folder, and where the public data is."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from adapters.cli.settings import Settings
from adapters.cli.wiring import Parts
from bot.intents.understanding import search_query
from bot.search.paper_search import Results, find
from bot.search.snapshot import IndexSnapshot

SHARED = Path(os.environ.get("BENCHMARK_DATA") or Path(__file__).resolve().parents[3] / "shared")


def settings_for(data_dir: Path, **changes: object) -> Settings:
    """Never the operator's own database, Chroma or language model."""
    own = dict.fromkeys(
        ("paperbot_database_url", "paperbot_replica_dir", "paperbot_chroma_url", "paperbot_llm_url")
    )
    return Settings(
        _env_file=None,
        **{
            **own,
            "paperbot_data_dir": data_dir,
            "paperbot_fetch": False,
            "paperbot_larger_model": False,
            **changes,
        },
    )


def search(snapshot: IndexSnapshot, text: str, limit: int) -> Results:
    """As `paperbot search` does it."""
    return find(snapshot, search_query(text, snapshot), limit)


@contextmanager
def serving(settings: Settings) -> Iterator[Parts]:
    """The parts as `paperbot serve` has them, Chroma included."""
    parts = Parts(settings)
    try:
        parts.library.sync_chroma()
        yield parts
    finally:
        parts.close()
