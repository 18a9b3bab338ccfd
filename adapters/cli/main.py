"""The command line's grammar. Each command imports its work when it runs, so that --help is instant."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.errors import PaperbotError

app = typer.Typer(
    help="Finds conference papers and answers questions about them, in Slack, Discord and here.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
sources_app = typer.Typer()
app.add_typer(sources_app, name="sources")

_MCP_HOST = "127.0.0.1"
_MCP_PORT = 9311

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Words = Annotated[list[str], typer.Argument(metavar="TEXT", help="Or -, for one a line from standard input.")]
Replace = Annotated[bool, typer.Option("--replace", help="Back up what the database holds, then replace it.")]


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    BIBTEX = "bibtex"
    RIS = "ris"


class SetupChoice(StrEnum):
    SLACK = "slack"
    DISCORD = "discord"
    BOTH = "both"
    MCP = "mcp"


@app.command()
def ingest(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="PATH_OR_SOURCE...", help="Files, folders, URLs, -, or such as neurips:2024."),
    ],
    venue: Annotated[str | None, typer.Option(help="The venue, where the file doesn't tell.")] = None,
    year: Annotated[int | None, typer.Option(min=1900, max=2099, help="The year, likewise.")] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN", help="Which column holds a field.")
    ] = None,
    file_format: Annotated[
        str | None, typer.Option("--format", metavar="NAME", help="Overrides the guess, as in csv or html.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what is understood, and store nothing.")
    ] = False,
    complete: Annotated[bool, typer.Option("--complete", help="Only fill in papers already loaded.")] = False,
    follow: Annotated[bool, typer.Option("--follow", help="Have serve refresh this source daily.")] = False,
    full_text: Annotated[
        bool, typer.Option("--full-text", help="Each file is one paper, as Markdown or LaTeXML HTML.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Load papers, or their PDFs, into the library."""
    from adapters.cli import loading

    options = loading.Options(
        venue,
        year,
        loading.parse_map(columns or []),
        loading.parse_format(file_format),
        dry_run,
        complete,
        follow,
        full_text,
        as_json,
    )
    raise typer.Exit(loading.ingest(targets, options))


@app.command()
def embed() -> None:
    """Embed the library now with every model, which serve otherwise does when it is idle."""
    from adapters.cli import loading

    loading.embed()


@sources_app.callback(invoke_without_command=True)
def sources(context: typer.Context, as_json: Json = False) -> None:
    """List what was loaded and when, or remove a source."""
    if context.invoked_subcommand is None:
        from adapters.cli import sources

        sources.show(as_json)


@sources_app.command()
def remove(name: Annotated[str, typer.Argument(help="Its name or number.")], as_json: Json = False) -> None:
    """Remove a source, and the papers that no other source gave."""
    from adapters.cli import sources

    sources.remove(name, as_json)


@app.command()
def search(
    text: Words,
    limit: Annotated[int, typer.Option(min=1, help="How many papers.")] = 10,
    as_json: Json = False,
) -> None:
    """Find papers by title, description, author or link."""
    from adapters.cli import queries

    raise typer.Exit(queries.search(" ".join(text), limit, as_json))


@app.command()
def ask(
    text: Words,
    paper: Annotated[str | None, typer.Option(metavar="ID", help="The paper that it is about.")] = None,
    as_json: Json = False,
) -> None:
    """Answer a question, with quotations."""
    from adapters.cli import queries

    raise typer.Exit(queries.ask(" ".join(text), paper, as_json))


@app.command()
def fetch(
    query: Annotated[
        list[str] | None, typer.Argument(metavar="[QUERY]", help="A topic, a title or filters.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Get full texts ahead of time, for the papers that a query selects, or for all."""
    from adapters.cli import fetching

    raise typer.Exit(fetching.fetch(" ".join(query or []), as_json))


@app.command()
def area(
    topic: Annotated[list[str] | None, typer.Argument(metavar="[TOPIC]", help="Or -, as for search.")] = None,
    as_json: Json = False,
) -> None:
    """List the library's areas, or all papers on a topic."""
    from adapters.cli import queries

    raise typer.Exit(queries.area(" ".join(topic or []), as_json))


@app.command()
def export(
    kind: Annotated[ExportFormat, typer.Option("--format", case_sensitive=False)] = ExportFormat.JSONL,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Write the whole library to standard output."""
    if as_json and kind is not ExportFormat.JSONL:
        raise typer.BadParameter("--json cannot go with another --format.")
    from adapters.cli import sources

    sources.export_library(kind.value)


@app.command()
def chat(as_json: Json = False) -> None:
    """Use the chat commands in this terminal, or from a pipe."""
    from adapters.cli import serve_and_chat

    serve_and_chat.chat(as_json)


@app.command()
def serve(
    or_chat: Annotated[
        bool, typer.Option("--or-chat", help="With no token set, chat in the terminal.")
    ] = False,
    stay: Annotated[
        bool,
        typer.Option("--stay", help="If every token is refused, stay up and unhealthy instead of ending."),
    ] = False,
) -> None:
    """Run Slack, Discord and the scheduler, for whichever tokens are set."""
    from adapters.cli import serve_and_chat

    raise typer.Exit(serve_and_chat.serve(or_chat, stay))


@app.command()
def mcp(
    http: Annotated[bool, typer.Option("--http", help="Serve at /mcp, to those who have a token.")] = False,
    host: Annotated[str, typer.Option(help="Where --http listens.")] = _MCP_HOST,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Its port; 0 takes a free one.")] = _MCP_PORT,
    directory: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Start here, and read the .env here.")
    ] = None,
) -> None:
    """Serve the tools to Claude, Cursor and other MCP clients, on standard input and output."""
    if not http and (host, port) != (_MCP_HOST, _MCP_PORT):
        raise typer.BadParameter("--host and --port need --http.")
    from adapters.cli import mcp_serving

    if directory:
        os.chdir(directory)
    if http:
        mcp_serving.over_http(host, port)
    else:
        mcp_serving.over_stdio()


@app.command()
def setup(
    platform: Annotated[SetupChoice | None, typer.Argument(case_sensitive=False)] = None,
    public_url: Annotated[
        str | None, typer.Option(help="The bot's https:// address, for Slack over HTTP.")
    ] = None,
) -> None:
    """Create the Slack or Discord app, check its tokens and write them to .env; or print MCP entries."""
    if platform is SetupChoice.MCP:
        from adapters.cli import mcp_setup

        mcp_setup.print_entries()
        return
    from adapters.cli import setup

    raise typer.Exit(setup.setup(platform, public_url))


@app.command()
def doctor(as_json: Json = False) -> None:
    """Check tokens, scopes, database, index and model, and say how to fix each."""
    from adapters.cli import doctor

    raise typer.Exit(doctor.doctor(as_json))


@app.command()
def backup(
    target: Annotated[
        str | None, typer.Argument(metavar="[FILE_OR_FOLDER]", help="Else backups/ in the data folder.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Copy the database to one file. Safe while serving."""
    from adapters.cli import backups

    backups.backup(target, as_json)


@app.command()
def restore(file: Path, replace: Replace = False, as_json: Json = False) -> None:
    """Put a backup back. Safe while serving; nothing is posted again."""
    from adapters.cli import backups

    backups.restore(file, replace, as_json)


@app.command()
def move(replace: Replace = False, as_json: Json = False) -> None:
    """Move an embedded install to PAPERBOT_DATABASE_URL and PAPERBOT_CHROMA_URL."""
    from adapters.cli import backups

    backups.move(replace, as_json)


def main() -> None:
    # Whatever is written, by Chroma too, may hold private papers.
    os.umask(0o077)
    # Searches are small products, which more threads only slow down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except (PaperbotError, OSError) as error:
        sys.exit(f"paperbot: {error}")
