"""`paperbot doctor`: checks each part, and says how to fix what fails."""

import difflib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from urllib.parse import urlsplit

from dotenv import dotenv_values
from sqlalchemy.exc import DBAPIError

from adapters.check_result import Finding
from adapters.cli.check_output import describe, is_failure
from adapters.cli.output import json_result, result
from adapters.cli.settings import ENV_FILE, Settings, load_settings
from adapters.cli.wiring import Parts, wired
from adapters.discord import setup as discord
from adapters.slack import setup as slack
from adapters.slack.config import PLATFORM as SLACK
from bot.admission import EVERYONE, AdmissionUnknown, name_of
from bot.errors import PaperbotError
from bot.models.language_model import NoCompletion
from bot.papers.archives import needs_openreview
from bot.sources.live.fetching import Fetcher
from bot.sources.live.openreview import log_in
from bot.sources.live.openreview_papers import WITH_LOGIN, WITHOUT_LOGIN
from bot.store.database import cause_of
from bot.store.deliveries import subscription_counts
from bot.store.installs import Installs
from bot.store.papers import all_papers, count_papers
from bot.store.sources import list_sources

Findings = Iterable[Finding]

_LEAST_FREE_BYTES = 500e6
_MODEL_LOADING_SECONDS = 120
_FIXES = {
    "settings": "Correct it in the environment or in .env; .env.example explains each.",
    "storage": "Give this user the folder, or set PAPERBOT_DATA_DIR.",
    "database": "Check PAPERBOT_DATABASE_URL, and that the server runs or the file can be written.",
    "index": "Delete the folder index in the data folder. It is built again, and nothing is lost.",
}


def doctor(as_json: bool) -> int:
    failed = []

    def run(subject: str, check: Callable[[], Findings]) -> bool:
        """Whether later checks can build on it."""
        for finding in _findings_or_error(check, _FIXES.get(subject, "")):
            if as_json:
                json_result({"check": subject, **asdict(finding)})
            else:
                result(describe(subject, finding))
            if is_failure(finding):
                failed.append(subject)
        return subject not in failed

    if run("settings", _settings):
        with wired() as parts:
            settings = parts.settings
            if settings.slack.is_configured:
                run("slack", lambda: slack.check(settings.slack))
            if settings.discord_token:
                run("discord", lambda: _discord(settings))
            has_storage = run("storage", lambda: _storage(settings))
            has_database = has_storage and run("database", lambda: _database(parts))
            if has_database and "slack" not in failed and "discord" not in failed:
                run("admission", lambda: _admission(parts))
            run("model", lambda: _models(parts))
            if has_database:
                run("index", lambda: _index(parts))
                run("openreview", lambda: _openreview(parts))
            run("llm", lambda: _language_model(parts))
    return 1 if failed else 0


def _findings_or_error(check: Callable[[], Findings], fix: str) -> Iterator[Finding]:
    try:
        yield from check()
    except DBAPIError as error:
        yield Finding(False, cause_of(error), _FIXES["database"])
    except (PaperbotError, OSError) as error:
        # A subclass's message holds its own fix.
        has_fix = isinstance(error, PaperbotError) and type(error) is not PaperbotError
        yield Finding(False, str(error), "" if has_fix else fix)


def _warning(message: str, fix: str) -> Finding:
    return Finding(False, message, fix, warning=True)


def _settings() -> Findings:
    settings = load_settings()
    has_file = ENV_FILE.is_file()
    names = set(os.environ)
    if has_file:
        names.update(dotenv_values(ENV_FILE, encoding="utf-8-sig"))
        yield Finding(True, f"From the environment and {ENV_FILE.absolute()}.")
    else:
        yield Finding(True, "From the environment and no .env file.")
    yield from _unknown_settings(names)
    if has_file and os.name == "posix" and ENV_FILE.stat().st_mode & 0o007 and settings.secrets:
        yield _warning(f"Every user of this machine can read {ENV_FILE}.", f"Run: chmod 600 {ENV_FILE}")
    if not settings.slack.is_configured and not settings.discord_token:
        yield _warning("No Slack or Discord token is set, so only the terminal works.", "Run paperbot setup.")


def _unknown_settings(names: set[str]) -> Findings:
    known = [name.upper() for name in Settings.model_fields]
    for name in sorted(names):
        if name.upper() in known:
            continue
        similar = difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.8)
        if similar:
            yield _warning(f"{name} is no setting.", f"Did you mean {similar[0]}?")
        elif name.startswith("PAPERBOT_"):
            yield _warning(f"{name} is no setting.", ".env.example lists them all.")


def _discord(settings: Settings) -> Findings:
    config = settings.discord
    assert config
    return discord.check(config)


def _storage(settings: Settings) -> Findings:
    folder = settings.paperbot_data_dir
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise PaperbotError(f"Cannot write to {folder}.")
    free = shutil.disk_usage(folder).free
    message = f"{folder} has {free / 1e9:.1f} GB free."
    if free > _LEAST_FREE_BYTES:
        yield Finding(True, message)
    else:
        yield _warning(message, "Make room on that disk.")


def _database(parts: Parts) -> Findings:
    database = parts.stored
    settings = parts.settings
    database.check_file()
    with database.read() as session:
        papers = count_papers(session)
        sources = list_sources(session)
        subscriptions, paused = subscription_counts(session)
    yield Finding(True, f"{database.name} works. Papers: {papers:,}. Subscriptions: {subscriptions:,}.")
    if not papers and not settings.sqlite_file and settings.embedded_file.exists():
        yield _warning(f"It is empty, and {settings.embedded_file} is not in use.", "Run paperbot move.")
    elif not papers:
        yield _warning("The library is empty, so chat shows a sample.", "Load papers with paperbot ingest.")
    for problem, count in paused.items():
        yield _warning(
            f"Subscriptions paused ({count}): {problem}", "/daily status in the channel has the fix."
        )
    for source in sources:
        row = source.row
        if row.refresh_problem:
            yield _warning(
                f"The last refresh failed: {row.refresh_problem}", f"Try paperbot ingest {row.name}."
            )
    if settings.slack.oauth and settings.slack.encryption_key:
        try:
            Installs(database, SLACK, settings.slack.encryption_key).check_key()
        except PaperbotError as error:
            yield Finding(False, str(error))


def _admission(parts: Parts) -> Findings:
    settings = parts.settings
    admission = parts.admission
    if not settings.slack.is_configured and not settings.discord_token:
        return
    if EVERYONE in settings.paperbot_workspaces:
        yield Finding(True, "PAPERBOT_WORKSPACES admits everyone who installs the app.")
        return
    if settings.slack.bot_token:
        admission.admit_own(SLACK, slack.own_workspace(settings.slack))
    try:
        admitted, refused = admission.review()
        yield Finding(True, f"Admitted: {', '.join(map(name_of, admitted)) or 'none yet'}.")
        for row in refused:
            yield _warning(f"{name_of(row)} is not admitted.", admission.how_to_admit(row.workspace))
    except AdmissionUnknown:
        yield Finding(False, "Discord did not tell who manages its servers.", "Try again in a minute.")


def _models(parts: Parts) -> Findings:
    fix = f"Check PAPERBOT_MODEL, the connection to the model hub, and {parts.settings.paperbot_cache_dir}."
    if embedder := parts.embedder.get():
        yield Finding(True, f"{embedder.key} gives {len(embedder.embed_query('paper').vector)} dimensions.")
    else:
        yield Finding(False, str(parts.embedder.problem), f"{fix} Until then search is by keywords only.")
    if parts.reader.get():
        yield Finding(True, "The model that finds answers loads.")
    else:
        yield Finding(False, str(parts.reader.problem), "Until it loads, a question gets papers only.")


def _index(parts: Parts) -> Findings:
    library = parts.library
    snapshot = library.snapshot()
    chroma = library.chroma
    total = len(snapshot.catalogue)
    embedded = snapshot.embedded
    if snapshot.embedder and embedded < total:
        message = f"{total - embedded:,} of {total:,} papers have no vector from this model yet."
        yield _warning(message, "paperbot serve, or any paperbot ingest, embeds them.")
    else:
        yield Finding(True, f"Papers by keywords: {total:,}. By vectors: {embedded:,}.")
    assert chroma
    if parts.settings.paperbot_chroma_url:
        fix = "Check PAPERBOT_CHROMA_URL, and that the server runs. Search works meanwhile."
        try:
            chroma.ping()
        except ConnectionError as error:
            yield Finding(False, f"Chroma: {error}.", fix)
            return
    else:
        fix = _FIXES["index"]
        if not chroma.worth_syncing():
            yield Finding(True, "Another paperbot process has Chroma open, and keeps it current.")
            return
    library.sync_chroma()
    if chroma.problem:
        yield Finding(False, f"Chroma: {chroma.problem}", fix)
    elif embedded:
        yield Finding(True, "Chroma holds the vectors, and finds them.")


def _openreview(parts: Parts) -> Findings:
    if not parts.settings.paperbot_fetch:
        return
    if parts.services.has_openreview_login:
        log_in(Fetcher(parts.http, parts.services))
        yield Finding(True, "The login works. Only papers that everyone may read are fetched with it.")
        return
    with parts.stored.read() as session:
        linked = sum(needs_openreview(paper) for paper, _ in all_papers(session))
    if linked:
        yield _warning(f"Papers that link only to OpenReview: {linked:,}. {WITHOUT_LOGIN}", WITH_LOGIN)


def _language_model(parts: Parts) -> Findings:
    model = parts.language_model
    if model is None:
        return
    try:
        model.complete([("user", "What is two and two? Answer in one word.")], seconds=_MODEL_LOADING_SECONDS)
    except NoCompletion as error:
        fix = "Check PAPERBOT_LLM_URL, PAPERBOT_LLM_MODEL and PAPERBOT_LLM_KEY."
        yield Finding(False, f"The language model fails: {error}", fix)
    else:
        host = urlsplit(model.url).hostname
        yield Finding(True, f"{host} answers. Questions, and the passages that match them, are sent there.")
