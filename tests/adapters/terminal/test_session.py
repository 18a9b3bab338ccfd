import pytest

from adapters.terminal.session import Terminal
from bot.papers.record import Record
from tests.harness.library import library_of
from tests.harness.talk import Talk


@pytest.fixture
def typing_at(database, reader, tmp_path, capsys):
    def open_terminal(library):
        terminal = Terminal(Talk(database, library, reader).chat, tmp_path / "files", wait_for=None)

        def typed(line):
            terminal.hear(line)
            return capsys.readouterr().out

        return typed

    return open_terminal


def test_buttons_are_pressed_by_name_or_number(typing_at, shelf, tmp_path):
    typed = typing_at(shelf)
    assert "[Abstract] [Similar] [Ask] [Save]" in typed("/paper Omar Brandt")
    assert "12 seconds" in typed(":ask how long does a forecast take?")
    assert typed(":2").startswith("MossGAN")
    assert "Textures repeat." in typed("abstract")
    assert "papers.ris" in typed(":ris")
    assert (tmp_path / "files" / "papers.ris").read_text().count("ER  -") == 3
    assert "There is no button dance" in typed(":dance")


def test_a_papers_text_cannot_style_or_steer_the_terminal(typing_at, database, tmp_path):
    record = Record(title="Pebbles [bold]sorted[/bold] :smile:", abstract="We sort \x1b[2Jpebbles.")
    shown = typing_at(library_of(database, tmp_path, [record]))("pebbles")
    assert record.title in shown
    assert "\x1b" not in shown
