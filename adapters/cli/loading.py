"""`paperbot ingest`."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from adapters.cli.output import json_result, remark, result
from adapters.cli.wiring import Parts, wired
from bot.answers.answer import count
from bot.clock import utc_now
from bot.errors import PaperbotError
from bot.ingest.full_texts import load_text
from bot.ingest.load_advice import completion_advice
from bot.ingest.load_report import LoadReport, totals
from bot.ingest.loading import load, preview
from bot.ingest.source_refresh import follow_note
from bot.papers.cleaning import clean
from bot.papers.export import paper_json
from bot.papers.merging import merge
from bot.papers.record import Paper
from bot.sources.columns import mapped_field
from bot.sources.formats import format_named
from bot.sources.listing import Listing, ReadOptions, SourceError
from bot.sources.reading import is_remote, read_source
from bot.store.texts import NoRoom

_PREVIEWED = 3
_PROBLEMS_SHOWN = 20
_LOG_EVERY_SECONDS = 15


@dataclass(frozen=True)
class Options:
    venue: str | None
    year: int | None
    columns: dict[str, str]
    format: str | None
    dry_run: bool
    complete: bool
    follow: bool
    full_text: bool
    as_json: bool


@dataclass
class _Report:
    outcomes: list[LoadReport] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    sources: list[dict[str, Any]] = field(default_factory=list)
    failed: bool = False


def parse_map(pairs: list[str]) -> dict[str, str]:
    columns = {}
    for pair in (part for given in pairs for part in (given.split(",") if given.count("=") > 1 else [given])):
        name, _, column = (side.strip() for side in pair.partition("="))
        if not name or not column:
            raise typer.BadParameter(
                f"{pair} is not FIELD=COLUMN, as in --map title=Name.", param_hint="--map"
            )
        try:
            columns[mapped_field(name.lower())] = column
        except SourceError as error:
            raise typer.BadParameter(str(error)) from None
    return columns


def parse_format(name: str | None) -> str | None:
    try:
        return format_named(name) if name else None
    except SourceError as error:
        raise typer.BadParameter(str(error)) from None


def ingest(targets: list[str], options: Options) -> int:
    if options.follow and (local := [target for target in targets if not is_remote(target)]):
        raise typer.BadParameter(f"{local[0]} is no URL or live source.", param_hint="--follow")
    report = _Report()
    with wired() as parts:
        reading = ReadOptions(
            options.venue, options.year, options.columns, parts.services, options.format, options.full_text
        )
        listings = _listings(parts, targets, reading, report)
        if options.dry_run:
            read = [listing for _, listing in listings]
            outcomes = preview(parts.database, read, only_completing=options.complete)
            for listing, outcome in zip(read, outcomes, strict=True):
                _note(listing, outcome, options, report)
        else:
            for target, listing in listings:
                follow = follow_note(target, reading, options.complete) if options.follow else None
                try:
                    _note(listing, _load(parts, listing, options.complete, follow), options, report)
                except NoRoom as error:
                    report.problems.append(f"{listing.name}: its text was not stored, as {error}.")
                    remark(f"paperbot: {report.problems[-1]}")
                    report.failed = True
        counts = totals(parts.database, report.outcomes)
        notes = []
        if report.outcomes and not options.dry_run:
            lists = [
                each
                for each, source in zip(report.outcomes, report.sources, strict=True)
                if not source["full_text"]
            ]
            notes = completion_advice(parts.database, lists)
            _index(parts, report)
    for advice in notes:
        remark(advice)
    if options.as_json:
        json_result({**counts, "problems": report.problems, "notes": notes, "sources": report.sources})
    elif report.outcomes:
        summary = ", ".join(f"{number:,} {name}" for name, number in counts.items())
        result(f"Dry run, nothing stored: {summary}." if options.dry_run else f"{summary}.")
    return int(report.failed)


def embed() -> None:
    with wired() as parts:
        library = parts.library
        _index(parts, _Report())
        if library.second_stage:
            with _progress("Embedding with the larger model") as show:
                for progress in library.second_stage.embed():
                    show(*progress)
        if problem := library.embedder.problem or (
            library.second_stage and library.second_stage.embedder.problem
        ):
            raise PaperbotError(problem)
        models = "both models" if library.second_stage else "one model"
        result(f"{count(len(library.snapshot().catalogue))} embedded, with {models}.")


def _listings(
    parts: Parts, targets: list[str], reading: ReadOptions, report: _Report
) -> Iterator[tuple[str, Listing]]:
    """A target fails if it gives nothing. A folder's files that are no listing are only reported."""
    for target in targets:
        gave_any = False
        for listing in read_source(target, reading, parts.http):
            if isinstance(listing, SourceError):
                report.problems.append(str(listing))
                remark(f"{'Left out' if os.path.isdir(target) else 'paperbot'}: {listing}")  # noqa: PTH112
            else:
                gave_any = True
                yield target, listing
        report.failed |= not gave_any


def _load(parts: Parts, listing: Listing, complete: bool, follow: dict[str, Any] | None) -> LoadReport:
    if listing.text:
        return load_text(
            parts.database, listing, utc_now(), parts.settings.text_room, only_completing=complete
        )
    with _progress(f"Loading {listing.name}") as show:
        return load(parts.database, listing, utc_now(), only_completing=complete, follow=follow, report=show)


def _note(listing: Listing, outcome: LoadReport, options: Options, report: _Report) -> None:
    problems = [text if listing.name in text else f"{listing.name}: {text}" for text in listing.problems]
    doubts = [f"The reading is doubtful: {doubt}." for doubt in listing.doubts]
    # As this listing has them: what the library knows besides could hide a misread.
    first = [
        merge("", [clean(record)]) for record in listing.records[:_PREVIEWED] if options.dry_run or doubts
    ]
    report.outcomes.append(outcome)
    report.problems += problems
    report.sources.append(
        {
            "name": listing.name,
            "format": listing.format,
            "partial": listing.partial,
            "full_text": bool(listing.text),
            "notes": [*doubts, *listing.notes, *outcome.notes],
            **outcome.counts,
            "skipped_by_reason": dict(outcome.skipped),
            "first_papers": [paper_json(paper) | {"id": None} for paper in first],
        }
    )
    reasons = ", ".join(f"{number:,} {reason}" for reason, number in outcome.skipped.most_common())
    show = result if options.dry_run and not options.as_json else remark
    show(
        f"{listing.name} ({listing.format}): {count(len(outcome.papers))}{reasons and f'; skipped {reasons}'}"
    )
    for paper in first:
        show(_as_understood(paper))
    for line in (*problems[:_PROBLEMS_SHOWN], *doubts, *listing.notes, *outcome.notes[:_PROBLEMS_SHOWN]):
        remark(f"  {line}")
    if len(problems) > _PROBLEMS_SHOWN:
        remark(f"  … and {len(problems) - _PROBLEMS_SHOWN:,} more problems; --json lists them all.")


def _as_understood(paper: Paper) -> str:
    fields = {
        "title": paper.title,
        "authors": "; ".join(paper.authors),
        "abstract": paper.abstract and paper.abstract[:150] + ("…" if len(paper.abstract) > 150 else ""),
        "venue": paper.venue,
        "year": paper.year,
        "track": paper.track,
        "url": paper.url,
    }
    return "".join(f"  {name + ':':<10}{value or '(unknown)'}\n" for name, value in fields.items())


def _index(parts: Parts, report: _Report) -> None:
    library = parts.library
    # Keywords first: from here on the papers can be found.
    few = library.index_keywords()
    if library.embedder.get() is None:
        report.problems.append(str(library.embedder.problem))
        remark("The papers are stored, and found by keywords. The next ingest, or serve, embeds them.")
        report.failed = True
        return
    with _progress("Embedding") as show:
        library.embed(show)
    # A few papers are scored directly until `serve` has put them in Chroma.
    if not few:
        library.refresh()
        library.sync_chroma()


@contextmanager
def _progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    logged_at = time.monotonic()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, speed_estimate_period=120
    ) as bar:
        task = bar.add_task(description, total=None)

        def show(done: int, total: int) -> None:
            nonlocal logged_at
            bar.update(task, completed=done, total=total)
            left = bar.tasks[0].time_remaining
            if not console.is_terminal and left and time.monotonic() - logged_at > _LOG_EVERY_SECONDS:
                remark(f"{description}: {done:,} of {total:,}, about {timedelta(seconds=left)} left")
                logged_at = time.monotonic()

        yield show
