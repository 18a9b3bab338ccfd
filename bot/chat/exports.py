"""Papers as a file to download."""

from collections.abc import Mapping, Sequence

from bot.chat.button_ids import button
from bot.chat.cards import count
from bot.chat.reply import File, Menu, Placement, Reply, paragraph
from bot.errors import PaperbotError
from bot.papers.export import EXTENSIONS, MEDIA_TYPES, export
from bot.papers.record import Paper

_FORMAT_NAMES = {"bibtex": "BibTeX", "ris": "RIS", "csv": "CSV"}


def export_menu(action: str, *arguments: str, more: Mapping[str, str] | None = None) -> Menu:
    """The action gets the format after its own arguments."""
    names = {**_FORMAT_NAMES, **(more or {})}
    choices = (
        button(f"Export as {name}", action, *arguments, file_format) for file_format, name in names.items()
    )
    return Menu("Export", tuple(choices))


def export_reply(papers: Sequence[Paper], file_format: str, name: str = "papers") -> Reply:
    if file_format not in _FORMAT_NAMES:
        raise PaperbotError(f"I export {', '.join(_FORMAT_NAMES.values())}.")
    summary = f"{count(len(papers))} as {_FORMAT_NAMES[file_format]}"
    content = "".join(export(papers, file_format)).encode()
    extension = EXTENSIONS[file_format].lstrip(".")
    file = File(f"{name}.{extension}", content, MEDIA_TYPES[file_format], summary)
    return Reply((paragraph(f"{summary}."),), (file,), Placement.PRIVATE)
