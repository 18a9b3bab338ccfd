"""Keeps a small data folder, as this release writes it: python -m tests.released.record

The folder is named after the version and the schema. Run it once for each release.
A folder that is here is never written again.
"""

import json
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import httpx

from bot.answers.question_answering import Answerer
from bot.chat.request import Kind
from bot.ingest.adding import Adder
from bot.models.lazy_loading import Provider
from bot.papers.export import paper_json
from bot.search.passages.index import PassageIndex
from bot.search.passages.texts import Texts
from bot.sources.listing import Services
from bot.sources.live.archives import Archives
from bot.store.database import Database
from bot.store.migrate import known_revisions
from bot.store.papers import all_papers
from bot.store.scope import Channel
from bot.tasks.kinds import AddReferences, Attachment
from bot.tasks.queue import enqueue
from tests.harness.archive import Archive
from tests.harness.library import add_for
from tests.harness.pdfs import another
from tests.harness.replies import button_for
from tests.harness.talk import BEN, DM
from tests.operating.world import ADA, BO, CLUB, LAB, lived_in

HERE = Path(__file__).parent
SEMINAR = Channel("slack", "T1", "C7")


def add_papers(bot):
    """Uploads and a link, some of which others have saved or queued. Returns their ids by name."""
    uploads = {
        "Queued": (SEMINAR, ADA),
        "Saved": (SEMINAR, ADA),
        "Personal": (DM, ADA),
        "Clubbed": (CLUB, BO),
    }
    ids = {}
    for name, (channel, person) in uploads.items():
        [ids[name]] = add_for(bot.library, channel, person, another(f"{name}Draft", f"{name}ware")).papers
    with Archive() as archive, httpx.Client() as http:
        link = f"arxiv:{archive.publish(another('LinkedPreprint', 'ropes'))}"
        archives = Archives(http, Services(mirror=archive.url), bot.database, bot.backend.clock)
        adder = Adder(bot.library, archives, bot.backend.clock, 10**9)
        task = AddReferences(SEMINAR, ADA, (link,), owner=SEMINAR.workspace_owner)
        with bot.database.write() as session:
            enqueue(session, task, bot.now)
        [ids["Linked"]] = adder.by_references(task).papers
    bot.press(f"1:nominate:{ids['Queued']}", SEMINAR, BEN)
    bot.press(f"1:save:{ids['Saved']}", SEMINAR, BEN)
    return ids


def talk_in_threads(bot):
    """One thread with a list on screen, and one in which a reading list was shown privately."""
    bot.chat.posted(LAB, "listed", bot.hear("papers on bees", LAB, anchor="listed"))
    bot.hear("what have I saved", SEMINAR, anchor="whispered")
    bot.wait(seconds=5)
    bot.chat.posted(SEMINAR, "whispered", bot.hear("thanks", SEMINAR, anchor="whispered"))
    bot.hear("papers on bees", DM)


def leave_work_undone(bot):
    """Returns the ids of the replies that wait."""
    answerer = Answerer(Provider(lambda: None), None, Texts(bot.database, PassageIndex(Path("unused"))))
    bot.backend = replace(bot.backend, answerer=answerer, fetches=True)
    bot.restart()
    file = Attachment("late.pdf", "late.pdf")
    replies = {
        "upload": bot.send(Kind.MESSAGE, SEMINAR, BEN, text="which optimizer?", attachments=(file,)),
        "link": bot.hear("queue arxiv.org/abs/2501.00002", LAB, BEN),
        "text": bot.hear("which optimizer does Moss Maps the Compass use?", LAB, BEN),
    }
    return {name: reply.waiting for name, reply in replies.items()}


def more_buttons(bot):
    """Of those that point to something stored."""
    subscribed = bot.ask("/daily subscribe 16:00 UTC friday bees venue:icml year:2031 -hum", SEMINAR)
    bot.ask('/daily follow author:"Ina Venta"', SEMINAR)
    return {
        "undo": button_for(subscribed, "undo"),
        "export": button_for(bot.ask("/paper bees"), "export"),
        "shareanswer": button_for(bot.ask("/paper who wrote Moss Maps the Compass?"), "shareanswer"),
    }


def main():
    folder = HERE / f"{version('paperbot')}-schema-{known_revisions()[-1]}"
    folder.mkdir()
    database = Database.in_file(folder / "paperbot.db")
    bot = lived_in(database, folder)
    posts = {channel: made[-1] for channel, made in bot.channels.posts.items()}
    with database.read() as session:
        papers = [paper_json(paper) for paper, _ in all_papers(session)]
    known = {
        "now": bot.now.isoformat(),
        "papers": papers,
        "posted": [bot.library.paper(posts[channel].conversation.papers[0]).title for channel in (LAB, CLUB)],
        "buttons": {
            "abstract": button_for(posts[LAB], "abstract"),
            "vote": button_for(posts[LAB], "vote"),
            "share": button_for(bot.ask("/area bees"), "areashare"),
            **more_buttons(bot),
        },
        "added": add_papers(bot),
    }
    talk_in_threads(bot)
    known["waiting"] = leave_work_undone(bot)
    (folder / "known.json").write_text(json.dumps(known, indent=1, ensure_ascii=False) + "\n", "utf-8")
    with database.engine.connect() as connection:
        connection.connection.executescript("VACUUM")
    database.close()
    for lock in folder.rglob("*.lock"):
        lock.unlink()


if __name__ == "__main__":
    main()
