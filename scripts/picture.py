"""Draws the README's picture from a real conversation about an invented paper.

python -m scripts.picture
"""

import io
import tempfile
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.text import Text

from adapters.cli.wiring import Parts
from adapters.terminal.session import Terminal
from tests.harness.command_line import run_paperbot
from tests.harness.library import add
from tests.harness.parts import settings_for
from tests.harness.pdfs import TIDENET, pdf_of
from tests.harness.shelf import SHELF

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "exchange.svg"
TYPED = ("find the TideNet paper", "what hardware did they train on?", "save that")


def main() -> None:
    console = Console(file=io.StringIO(), record=True, force_terminal=True, width=112, highlight=False)
    with tempfile.TemporaryDirectory() as name, closing(Parts(settings_for(Path(name)))) as parts:
        add(parts.database, SHELF)
        Path(name, "paper.pdf").write_bytes(pdf_of(TIDENET))
        run_paperbot(Path(name), "ingest", "paper.pdf").check_returncode()
        terminal = Terminal(parts.chat(), Path(name), wait_for=None, console=console)
        for line in TYPED:
            console.print(Text(f"» {line}", "bold green"))
            terminal.hear(line)
    print(console.export_text(clear=False))
    PICTURE.write_text(console.export_svg(title="paperbot chat"), "utf-8")


if __name__ == "__main__":
    main()
