"""Which workspaces and servers the bot serves without being told to."""

from datetime import datetime

from sqlmodel import Field, SQLModel


class KnownWorkspace(SQLModel, table=True):
    __tablename__ = "known_workspace"

    platform: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    # So that the operator can tell it from the others; empty if the platform has not told.
    name: str
    # Where PAPERBOT_WORKSPACES is not set.
    is_admitted: bool
    recorded_at: datetime


class FirstInstall(SQLModel, table=True):
    """It outlives an uninstall, so that the place never falls to a stranger."""

    __tablename__ = "first_install"

    platform: str = Field(primary_key=True)
    # SHA-256 of the workspace's id, in hex. Empty if no install is admitted for being the first.
    digest: str
