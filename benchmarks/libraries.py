"""The benchmarks' libraries. Each is loaded by `paperbot ingest` and kept, as embedding takes long."""

import gzip
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from adapters.cli.settings import Settings
from adapters.cli.wiring import Parts
from bot.tools.actor import Actor, operator_of
from tests.harness.command_line import run_paperbot
from tests.harness.parts import SHARED, serving, settings_for

SOURCES = {
    "listings": SHARED / "listings",
    "scifact": SHARED / "benchmarks" / "scifact" / "corpus.jsonl.gz",
    "csfcube": SHARED / "benchmarks" / "csfcube" / "corpus.jsonl.gz",
    "corpora": SHARED / "corpora",
}


def lab_sources(folder: Path) -> list[Path]:
    """The listings, and four conferences of 2024 from the corpora: 8,694 papers."""
    folder.mkdir(parents=True, exist_ok=True)
    corpora, extra = SOURCES["corpora"], folder / "lab-extra.jsonl"
    with extra.open("w", encoding="utf-8") as out:
        for name in ("ml-2020-2024-airas", "acl-anthology"):
            with gzip.open(corpora / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
                out.writelines(line for line in lines if _is_in_lab(json.loads(line)))
    return [SOURCES["listings"], corpora / "icml-2024-pmlr.jsonl.gz", extra]


def _is_in_lab(paper: dict) -> bool:
    return paper["year"] == 2024 and paper["venue"] in ("ICLR", "ACL", "EMNLP")


def kept_settings(name: str, **changes: object) -> Settings:
    """The settings of a library that has been loaded and embedded."""
    default = settings_for(Path(), **changes)
    folder = default.paperbot_cache_dir / "benchmarks" / (name if default.paperbot_tuned else f"{name}-fp32")
    settings = settings_for(folder, **changes)
    sources = lab_sources(folder) if name == "lab" else [SOURCES[name]]
    run_paperbot(settings, "ingest", *sources, check=True, seconds=None)
    if settings.uses_larger_model:
        run_paperbot(settings, "embed", check=True, seconds=None)
    return settings


@contextmanager
def library(name: str, **changes: object) -> Iterator[Parts]:
    with serving(kept_settings(name, **changes)) as parts:
        yield parts


def offline_operator(parts: Parts) -> Actor:
    """Answers come from what the library holds already."""
    return operator_of(replace(parts.backend, fetches=False))
