"""Papers that were added in chat, and who may see them."""

from collections.abc import Collection, Sequence

from sqlalchemy import BindParameter, bindparam, union
from sqlmodel import Session, col, delete, select

from bot.store.channels import CHANNEL_KEY, add_if_new, bound, bound_to, key_of
from bot.store.database import chunks
from bot.store.scope import Channel, Person, Viewer
from bot.store.tables.chat import ExternalChannel
from bot.store.tables.library import AddedPaper, PaperShare
from bot.store.tables.posts_and_lists import Nomination, SavedPaper, Vote

# Built once: they run in every request.
_OWNERS: BindParameter[str] = bindparam("owners", expanding=True)
_OWNED = union(
    select(AddedPaper.owner, AddedPaper.id).where(col(AddedPaper.owner).in_(_OWNERS)),
    select(PaperShare.owner, PaperShare.paper_id).where(col(PaperShare.owner).in_(_OWNERS)),
)
_IS_EXTERNAL = select(ExternalChannel.channel).where(*bound(ExternalChannel, *CHANNEL_KEY))
_QUEUED = select(AddedPaper.id).where(Nomination.paper_id == AddedPaper.id, *bound(Nomination, *CHANNEL_KEY))
_SAVED = select(AddedPaper.id).where(
    SavedPaper.paper_id == AddedPaper.id, *bound(SavedPaper, "platform", "workspace", "person")
)


def added_ids(session: Session, owners: Sequence[str]) -> dict[str, list[str]]:
    """Of the papers that each of these owners added or was given."""
    ids: dict[str, list[str]] = {owner: [] for owner in owners}
    for owner, paper_id in session.connection().execute(_OWNED, {"owners": list(owners)}).all():
        ids[owner].append(paper_id)
    return ids


def visible_ids(session: Session, viewer: Viewer) -> list[list[str]]:
    """By owner, the widest first."""
    owners = viewer.place_owners
    if is_external(session, viewer.channel):
        owners.remove(viewer.channel.workspace_owner)
    if viewer.person:
        owners.append(viewer.person.owner)
    return list(added_ids(session, owners).values())


def listed_ids(session: Session, viewer: Viewer) -> set[str]:
    """The added papers in the channel's queue and on the person's list, whoever owns them now."""
    connection = session.connection()
    ids = set(connection.scalars(_QUEUED, bound_to(viewer.channel)))
    if person := viewer.person:
        whose = {"of_platform": person.platform, "of_workspace": person.workspace, "of_person": person.id}
        ids.update(connection.scalars(_SAVED, whose))
    return ids


def listed_by_others(session: Session, ids: Collection[str], person: Person) -> set[str]:
    """Those of these papers that are in a queue, or on someone else's list."""
    queued = select(Nomination.paper_id).where(col(Nomination.paper_id).in_(ids))
    saved = select(SavedPaper.paper_id).where(
        col(SavedPaper.paper_id).in_(ids), SavedPaper.person != person.id
    )
    return {*session.exec(queued), *session.exec(saved)}


def is_external(session: Session, channel: Channel) -> bool:
    return session.connection().scalar(_IS_EXTERNAL, bound_to(channel)) is not None


def set_external(session: Session, channel: Channel, *, has_outsiders: bool) -> None:
    if has_outsiders:
        add_if_new(session, ExternalChannel(**key_of(channel)))
    else:
        session.exec(delete(ExternalChannel).filter_by(**key_of(channel)))


def added_rows(session: Session, ids: Collection[str]) -> list[AddedPaper]:
    """Oldest first."""
    rows: list[AddedPaper] = []
    for chunk in chunks(list(ids)):
        rows += session.exec(select(AddedPaper).where(col(AddedPaper.id).in_(chunk)))
    return sorted(rows, key=lambda row: (row.added_at, row.id))


def added_by(session: Session, person: Person) -> list[AddedPaper]:
    query = select(AddedPaper).filter_by(platform=person.platform, person=person.id)
    if person.workspace:
        query = query.filter_by(workspace=person.workspace)
    return list(session.exec(query.order_by(col(AddedPaper.added_at))))


def added_in(session: Session, platform: str, workspace: str) -> list[AddedPaper]:
    return list(session.exec(select(AddedPaper).filter_by(platform=platform, workspace=workspace)))


def added_on(session: Session, platform: str) -> list[AddedPaper]:
    return list(session.exec(select(AddedPaper).filter_by(platform=platform)))


def shares_of(session: Session, paper_ids: Collection[str]) -> list[PaperShare]:
    return list(session.exec(select(PaperShare).where(col(PaperShare.paper_id).in_(paper_ids))))


def share(session: Session, row: AddedPaper, owner: str, channel: Channel) -> None:
    add_if_new(
        session,
        PaperShare(owner=owner, paper_id=row.id, platform=channel.platform, workspace=channel.workspace),
    )
    row.is_withdrawn = False


def unshare(session: Session, paper_ids: Collection[str], owners: Collection[str]) -> None:
    query = select(PaperShare).where(
        col(PaperShare.paper_id).in_(paper_ids), col(PaperShare.owner).in_(owners)
    )
    for share in session.exec(query).all():
        session.delete(share)
        session.flush()
        _remove_from_queues(session, share)


def _remove_from_queues(session: Session, share: PaperShare) -> None:
    """A queue would go on showing a paper that its channel no longer has."""
    same_paper = {"platform": share.platform, "workspace": share.workspace, "paper_id": share.paper_id}
    for row in session.exec(select(Nomination).filter_by(**same_paper)).all():
        viewer = Viewer(Channel(row.platform, row.workspace, row.channel))
        if not any(share.paper_id in ids for ids in visible_ids(session, viewer)):
            for table in (Nomination, Vote):
                session.exec(delete(table).filter_by(**same_paper, channel=row.channel))
