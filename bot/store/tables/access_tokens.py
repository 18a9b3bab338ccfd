"""The tokens with which people's own assistants call the tools."""

from datetime import datetime

from sqlmodel import Field, SQLModel


class AccessTokenRow(SQLModel, table=True):
    """A person has one at most."""

    __tablename__ = "access_token"

    platform: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    person: str = Field(primary_key=True)
    # The DM in which they got it.
    channel: str
    # The token's SHA-256, in hex. It is long and random, so it needs no salt.
    digest: str = Field(index=True, unique=True)
    created_at: datetime
