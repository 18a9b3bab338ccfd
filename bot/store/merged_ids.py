"""The ids that papers had before they were merged."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select
from sqlalchemy.orm import aliased
from sqlmodel import Session, col

from bot.store.tables.library import PaperAlias

_REQUESTED = aliased(PaperAlias)
_ALL_IDS = (
    select(col(PaperAlias.id), col(PaperAlias.paper_id))
    .join(_REQUESTED, col(_REQUESTED.paper_id) == PaperAlias.paper_id)
    .where(col(_REQUESTED.id).in_(bindparam("ids", expanding=True)))
)


def all_names(session: Session, ids: Sequence[str]) -> dict[str, str]:
    """Every id of these papers, with what it is called now."""
    return dict(session.connection().execute(_ALL_IDS, {"ids": list(ids)}).all())
