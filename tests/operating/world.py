"""A small invented library, and a bot on it whose clock can be turned and whose channels keep their posts."""

from sqlalchemy import select

from adapters.terminal.render import render
from bot.admission import Admission
from bot.chat.request import Kind, Request
from bot.chat.store.deferred_requests import postpone
from bot.ingest.loading import remove_source
from bot.intents.intent import Help
from bot.papers.record import Record
from bot.search.passages.index import PassageIndex
from bot.search.passages.texts import Texts
from bot.store.archive_rate_limits import book_turn
from bot.store.database_copy import all_tables
from bot.store.installs import Install, Installs
from bot.store.scope import Channel, Person
from bot.tasks.kinds import FetchText
from tests.harness.library import NOW, add, add_for, library_of
from tests.harness.pdfs import another
from tests.harness.replies import button_for
from tests.harness.talk import Talk

LAB, CLUB = Channel("slack", "T1", "C1"), Channel("discord", "900", "901")
ADA, BO = Person("slack", "T1", "U1"), Person("discord", "", "77")
KEY = "0123456789abcdef" * 2

_SUBJECTS = {
    "Counting Bees with Cheap Microphones": "We count bees in a hive from its hum.",
    "Bees Dance in Low Rank": "We factorise the waggle dance of bees into three motions.",
    "Forecasting Swarms of Bees": "Hive weight predicts when bees will swarm.",
    "Sourdough as a Control Problem": "A thermostat learns when bread has risen.",
    "Tide Tables from Gull Tracks": "Footprints of gulls on sand reveal the height of tides.",
    "Knitting Patterns as Programs": "A compiler turns sweaters into loops of stitches.",
    "Glacier Creep on a Phone": "Holiday photographs measure how fast glaciers move.",
    "Tuning Bells by Gradient Descent": "We shape church bells until their overtones agree.",
    "Moss Maps the Compass": "Moss on tree trunks tells north in nine forests of ten.",
    "Größe Matters: Sorting Pebbles": "A sieve of α-shapes sorts river pebbles by size.",
}
PAPERS = [
    Record(
        title=title,
        abstract=abstract,
        authors=(f"Ina Vent{'aeiou'[number % 5]}", "Max Madeup"),
        venue="ICML",
        year=2031,
        track="poster" if number % 3 else "oral",
    )
    for number, (title, abstract) in enumerate(_SUBJECTS.items())
]
NEWCOMER = Record(title="Kites That Measure Wind", abstract="A kite's string tells the wind.", year=2032)


def in_channel(library, now=NOW):
    return Talk(library.database, library, now=now, channel=LAB)


def text_of(reply):
    return render(reply, hyperlinks=False).plain


def lived_in(database, folder, embedder=None):
    """A bot after its first day, with rows in every table."""
    bot = in_channel(library_of(database, folder, PAPERS, embedder))
    # It merges with the second paper, and leaves an alias.
    add(database, [Record(title=PAPERS[1].title, authors=PAPERS[1].authors, arxiv_id="3101.00001")], "feed")
    add(database, [Record(title="A Paper That Was Loaded by Mistake")], "mistake")
    remove_source(database, "mistake")
    bot.library.refresh()
    bot.ask("/daily subscribe 09:00 UTC")
    bot.ask("/daily subscribe 10:30 Europe/Berlin weekdays bees", CLUB)
    bot.ask("/daily follow kites")
    bot.ask("/daily nominate Knitting Patterns as Programs")
    bot.ask("/paper settings private on", CLUB)
    bot.ask("/area")
    bot.ask("/daily status", Channel("discord", "", "555", direct=True))
    bot.press(button_for(bot.ask("/paper Moss Maps the Compass"), "save"))
    bot.hear("I work on glaciers")
    bot.ask("/saved token", Channel("slack", "T1", "D1", direct=True))
    bot.hear("bees", event_id="Ev1")
    [uploaded] = add_for(bot.library, LAB, ADA, another("Uploaded")).papers
    bot.press(f"1:shareagain:{uploaded}")
    Texts(database, PassageIndex(folder / "index" / "passages")).index_next(bot.library.embedder.get())
    bot.hear("hello", Channel("slack", "T1", "C9"), has_outsiders=True)
    asking = Request(kind=Kind.MESSAGE, person=ADA, channel=LAB)
    postpone(bot.backend, asking, [Help()], [FetchText("any")])
    with database.write() as session:
        book_turn(session, "arXiv", NOW, 3, 60)
    Admission(database).installed("slack", "T1")
    Installs(database, "slack", KEY).save(Install("T1", "xoxb-invented"), NOW)
    for channel, post in bot.after(hours=2):
        bot.press(button_for(post, "vote"), channel)
    return bot


def rows_of(database):
    with database.read() as session:
        found = {table.name: session.connection().execute(select(table)).mappings() for table in all_tables()}
        return {name: sorted(map(dict, rows), key=repr) for name, rows in found.items()}
