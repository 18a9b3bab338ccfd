"""The workspaces that the bot has met, and which of them came first."""

import hashlib

from sqlmodel import Session, col, select

from bot.store.channels import add_if_new
from bot.store.database import insert
from bot.store.tables.admissions import FirstInstall, KnownWorkspace


def known_workspaces(session: Session) -> list[KnownWorkspace]:
    order = col(KnownWorkspace.platform), col(KnownWorkspace.workspace)
    return list(session.exec(select(KnownWorkspace).order_by(*order)))


def record_workspace(session: Session, row: KnownWorkspace) -> None:
    """Never takes an admission back, so replicas may record in any order."""
    changes: dict[str, object] = {"recorded_at": row.recorded_at}
    if row.is_admitted:
        changes["is_admitted"] = True
    if row.name:
        changes["name"] = row.name
    statement = insert(session, KnownWorkspace).values(**row.model_dump())
    session.exec(statement.on_conflict_do_update(index_elements=["platform", "workspace"], set_=changes))


def claim_first_install(session: Session, platform: str, workspace: str) -> bool:
    """Whether this workspace has the first place, which it takes if that is free."""
    digest = hashlib.sha256(workspace.encode()).hexdigest()
    add_if_new(session, FirstInstall(platform=platform, digest=digest))
    return session.get_one(FirstInstall, platform).digest == digest


def close_first_install(session: Session, platform: str) -> None:
    """If the first place is free, nobody gets it."""
    add_if_new(session, FirstInstall(platform=platform, digest=""))
