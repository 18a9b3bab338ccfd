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
from bot.ingest.source_refresh import follow_settings
from bot.papers.cleaning import clean
from bot.papers.export import paper_json
from bot.papers.merging import merge
from bot.papers.record import Paper
from bot.sources.column_names import mapped_field
from bot.sources.formats import format_named
from bot.sources.listing import Listing, ReadOptions, SourceError
from bot.sources.reading import is_remote, read_source
from bot.store.texts import NoRoom

_PAPERS_PREVIEWED = 3
_PROBLEMS_SHOWN = 20
_ABSTRACT_SHOWN = 150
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
class _Summary:
    outcomes: list[LoadReport] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    sources: list[dict[str, Any]] = field(default_factory=list)
    failed: bool = False
    # The loads that were of listings, and not of one paper's text.
    listing_outcomes: list[LoadReport] = field(default_factory=list)


def parse_map(arguments: list[str]) -> dict[str, str]:
    pairs = []
    for argument in arguments:
        # A column's name may hold a comma.
        if argument.count("=") > 1:
            pairs += argument.split(",")
        else:
            pairs.append(argument)
    columns = {}
    for pair in pairs:
        name, _, column = pair.partition("=")
        if not name.strip() or not column.strip():
            raise typer.BadParameter(
                f"{pair} is not FIELD=COLUMN, as in --map title=Name.", param_hint="--map"
            )
        try:
            columns[mapped_field(name.strip().lower())] = column.strip()
        except SourceError as error:
            raise typer.BadParameter(str(error)) from None
    return columns


def parse_format(name: str | None) -> str | None:
    if not name:
        return None
    try:
        return format_named(name)
    except SourceError as error:
        raise typer.BadParameter(str(error)) from None


def ingest(targets: list[str], options: Options) -> int:
    for target in targets:
        if options.follow and not is_remote(target):
            raise typer.BadParameter(f"{target} is no URL or live source.", param_hint="--follow")
    summary = _Summary()
    with wired() as parts:
        read_options = ReadOptions(
            options.venue, options.year, options.columns, parts.services, options.format, options.full_text
        )
        listings = _listings(parts, targets, read_options, summary)
        if options.dry_run:
            read = [listing for _, listing in listings]
            outcomes = preview(parts.database, read, only_completing=options.complete)
            for listing, outcome in zip(read, outcomes, strict=True):
                _report_listing(listing, outcome, options, summary)
        else:
            for target, listing in listings:
                follow = None
                if options.follow:
                    follow = follow_settings(target, read_options, options.complete)
                try:
                    _report_listing(
                        listing, _load(parts, listing, options.complete, follow), options, summary
                    )
                except NoRoom as error:
                    summary.problems.append(f"{listing.name}: its text was not stored, as {error}.")
                    remark(f"paperbot: {summary.problems[-1]}")
                    summary.failed = True
        counts = totals(parts.database, summary.outcomes)
        notes = []
        if summary.outcomes and not options.dry_run:
            notes = completion_advice(parts.database, summary.listing_outcomes)
            _update_indexes(parts, summary)
    for advice in notes:
        remark(advice)
    if options.as_json:
        json_result({**counts, "problems": summary.problems, "notes": notes, "sources": summary.sources})
    elif summary.outcomes:
        line = ", ".join(f"{number:,} {name}" for name, number in counts.items())
        if options.dry_run:
            line = f"Dry run, nothing stored: {line}"
        result(f"{line}.")
    return int(summary.failed)


def embed() -> None:
    with wired() as parts:
        library = parts.library
        _update_indexes(parts, _Summary())
        if library.second_stage:
            with _progress("Embedding with the larger model") as show:
                for progress in library.second_stage.embed():
                    show(*progress)
        problem = library.embedder.problem
        if not problem and library.second_stage:
            problem = library.second_stage.embedder.problem
        if problem:
            raise PaperbotError(problem)
        models = "both models" if library.second_stage else "one model"
        result(f"{count(len(library.snapshot().catalogue))} embedded, with {models}.")


def _listings(
    parts: Parts, targets: list[str], read_options: ReadOptions, summary: _Summary
) -> Iterator[tuple[str, Listing]]:
    """A target fails if it gives nothing. A folder's files that are no listing are only reported."""
    for target in targets:
        gave_any = False
        for listing in read_source(target, read_options, parts.http):
            if isinstance(listing, SourceError):
                summary.problems.append(str(listing))
                prefix = "Left out" if os.path.isdir(target) else "paperbot"  # noqa: PTH112
                remark(f"{prefix}: {listing}")
            else:
                gave_any = True
                yield target, listing
        if not gave_any:
            summary.failed = True


def _load(parts: Parts, listing: Listing, complete: bool, follow: dict[str, Any] | None) -> LoadReport:
    if listing.text:
        return load_text(
            parts.database, listing, utc_now(), parts.settings.text_room, only_completing=complete
        )
    with _progress(f"Loading {listing.name}") as show:
        return load(parts.database, listing, utc_now(), only_completing=complete, follow=follow, report=show)


def _report_listing(listing: Listing, outcome: LoadReport, options: Options, summary: _Summary) -> None:
    problems = []
    for problem in listing.problems:
        if listing.name not in problem:
            problem = f"{listing.name}: {problem}"
        problems.append(problem)
    doubts = [f"The reading is doubtful: {doubt}." for doubt in listing.doubts]
    first_papers = []
    if options.dry_run or doubts:
        # As this listing has them: what the library knows besides could hide a misread.
        first_papers = [merge("", [clean(record)]) for record in listing.records[:_PAPERS_PREVIEWED]]
    summary.outcomes.append(outcome)
    if not listing.text:
        summary.listing_outcomes.append(outcome)
    summary.problems += problems
    summary.sources.append(
        {
            "name": listing.name,
            "format": listing.format,
            "partial": listing.partial,
            "full_text": bool(listing.text),
            "notes": [*doubts, *listing.notes, *outcome.notes],
            **outcome.counts,
            "skipped_by_reason": dict(outcome.skipped),
            "first_papers": [paper_json(paper) | {"id": None} for paper in first_papers],
        }
    )
    headline = f"{listing.name} ({listing.format}): {count(len(outcome.papers))}"
    if outcome.skipped:
        reasons = ", ".join(f"{number:,} {reason}" for reason, number in outcome.skipped.most_common())
        headline += f"; skipped {reasons}"
    show = result if options.dry_run and not options.as_json else remark
    show(headline)
    for paper in first_papers:
        show(_describe_paper(paper))
    for line in (*problems[:_PROBLEMS_SHOWN], *doubts, *listing.notes, *outcome.notes[:_PROBLEMS_SHOWN]):
        remark(f"  {line}")
    if len(problems) > _PROBLEMS_SHOWN:
        remark(f"  … and {len(problems) - _PROBLEMS_SHOWN:,} more problems; --json lists them all.")


def _describe_paper(paper: Paper) -> str:
    abstract = paper.abstract or ""
    if len(abstract) > _ABSTRACT_SHOWN:
        abstract = abstract[:_ABSTRACT_SHOWN] + "…"
    fields = {
        "title": paper.title,
        "authors": "; ".join(paper.authors),
        "abstract": abstract,
        "venue": paper.venue,
        "year": paper.year,
        "track": paper.track,
        "url": paper.url,
    }
    return "".join(f"  {name + ':':<10}{value or '(unknown)'}\n" for name, value in fields.items())


def _update_indexes(parts: Parts, summary: _Summary) -> None:
    library = parts.library
    # Keywords first: from here on the papers can be found.
    is_small_change = library.index_keywords()
    if library.embedder.get() is None:
        summary.problems.append(str(library.embedder.problem))
        remark("The papers are stored, and found by keywords. The next ingest, or serve, embeds them.")
        summary.failed = True
        return
    with _progress("Embedding") as show:
        library.embed(show)
    # A few papers are scored directly until `serve` has put them in Chroma.
    if not is_small_change:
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
