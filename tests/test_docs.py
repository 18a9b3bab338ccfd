"""The docs' `chat` blocks: lines that start with » are typed, and the others must be in the reply."""

import re
from pathlib import Path

import pytest

from adapters.terminal.session import Terminal
from bot.chat.router import Chat
from bot.clock import utc_now
from bot.tools.backend import Backend

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.name}-{number}": block
    for page in PAGES
    for number, block in enumerate(re.findall(r"```chat\n(.*?)```", page.read_text("utf-8"), re.S), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_chat_example_works(name, listings, database, tmp_path, capsys):
    outcomes = []
    backend = Backend(database, listings.library, listings.answerer, utc_now)
    terminal = Terminal(
        Chat(backend, observe=lambda kind, outcome, seconds: outcomes.append(outcome)),
        tmp_path,
        wait_for=None,
    )
    for number, exchange in enumerate(EXAMPLES[name].split("» ")[1:], 1):
        typed, *expected = exchange.splitlines()
        terminal.hear(typed)
        reply = capsys.readouterr().out
        assert outcomes == ["ok"] * number, f"{typed}: {reply}"
        for part in (part.strip() for line in expected for part in line.split("…")):
            assert part in reply


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", re.sub(r"`[^`\n]*`", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
