"""Takes out fetched texts that are not their papers'. They are fetched and checked when next needed."""

import logging

from sqlmodel import Session

from bot.papers.record import Paper
from bot.papers.text_matching import is_text_of
from bot.store.added_papers import added_rows
from bot.store.database import Database
from bot.store.papers import current_ids, papers_by_id
from bot.store.texts import Origin, delete_texts, stored_texts, text_of

log = logging.getLogger(__name__)


def drop_wrong_texts(database: Database) -> None:
    with database.read() as session:
        fetched = [text.paper_id for text in stored_texts(session) if text.origin == Origin.FETCHED]
        wrong = [paper_id for paper_id in fetched if _is_wrong(session, paper_id)]
    if wrong:
        with database.write() as session:
            delete_texts(session, wrong)
        log.warning("Fetched texts that were other papers', and were removed: %s.", f"{len(wrong):,}")


def _is_wrong(session: Session, paper_id: str) -> bool:
    paper = _paper(session, paper_id)
    text = text_of(session, paper_id)
    if paper is None or text is None:
        return False
    return not is_text_of(paper, text)


def _paper(session: Session, paper_id: str) -> Paper | None:
    if added := added_rows(session, [paper_id]):
        return Paper.from_json(added[0].data)
    current = current_ids(session, [paper_id]).get(paper_id, paper_id)
    return papers_by_id(session, [current]).get(current)
