"""The library: sources, their records, the papers computed from those, and their vectors."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel


class LibraryState(SQLModel, table=True):
    """One row. Writers lock it; derived indexes follow its counters."""

    __tablename__ = "library_state"

    id: int = Field(default=1, primary_key=True)
    # Rises whenever papers change.
    revision: int = 0
    # Random, and new with each revision: after a restore, a number alone could name two libraries.
    stamp: str = ""
    # Rises whenever vectors are added.
    vector_revision: int = 0
    # The version of text cleaning and merging that computed the papers.
    rules_version: int = 0


class SourceRow(SQLModel, table=True):
    __tablename__ = "source"

    id: int | None = Field(default=None, primary_key=True)
    key: str = Field(unique=True)
    name: str
    format: str
    loaded_at: datetime
    partial: bool = False
    # For a followed source: its address and the options to read it with.
    follow: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    refresh_tried_at: datetime | None = None
    refresh_problem: str | None = None


class RecordRow(SQLModel, table=True):
    __tablename__ = "record"

    # A digest of the source's key and the data.
    id: str = Field(primary_key=True)
    source_id: int = Field(foreign_key="source.id", index=True)
    paper_id: str = Field(index=True)
    # The id that this record's paper has if it stands alone; otherwise an alias.
    own_id: str
    data: dict[str, Any] = Field(sa_type=JSON)


class MatchKey(SQLModel, table=True):
    """Finds the records that may be the same paper as a new one."""

    __tablename__ = "match_key"

    key: str = Field(primary_key=True)
    record_id: str = Field(primary_key=True, index=True)


class PaperRow(SQLModel, table=True):
    __tablename__ = "paper"

    id: str = Field(primary_key=True)
    data: dict[str, Any] = Field(sa_type=JSON)
    text_hash: str
    # The revision at which it first came; a merge keeps the earliest.
    added_revision: int = Field(index=True)


class PaperAlias(SQLModel, table=True):
    """Every id ever given out, and the paper that it means now."""

    __tablename__ = "paper_alias"

    id: str = Field(primary_key=True)
    paper_id: str = Field(index=True)


class RetiredId(SQLModel, table=True):
    """An id that no record holds any more."""

    __tablename__ = "retired_id"

    id: str = Field(primary_key=True)
    # The paper that it named. Null for ids that lost their record before schema 0007.
    data: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))


class RetiredKey(SQLModel, table=True):
    """Finds the retired ids that a new record may be the paper of."""

    __tablename__ = "retired_key"

    key: str = Field(primary_key=True)
    retired_id: str = Field(primary_key=True, index=True)


class VectorRow(SQLModel, table=True):
    __tablename__ = "vector"

    model: str = Field(primary_key=True)
    text_hash: str = Field(primary_key=True)
    revision: int = Field(index=True)
    # Little-endian float16.
    vector: bytes


class WordVectorsRow(SQLModel, table=True):
    """Apart from `vector`, which is read whole at start-up; these are read for a query's best papers."""

    __tablename__ = "word_vectors"

    model: str = Field(primary_key=True)
    text_hash: str = Field(primary_key=True)
    # See Encoding.packed_words.
    packed: bytes


class LibraryChange(SQLModel, table=True):
    """The latest revisions, by which an index follows a small change without being built again."""

    __tablename__ = "library_change"

    revision: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    earlier_stamp: str
    # The ids of the papers that were added or changed. Null if any was removed.
    papers: list[str] | None = Field(default=None, sa_type=JSON(none_as_null=True))


class AddedPaper(SQLModel, table=True):
    """A paper that was added in chat. It stays out of the tables above, so no shared query can show it."""

    __tablename__ = "added_paper"

    # Random, so that nobody can work it out from the paper.
    id: str = Field(primary_key=True)
    # A workspace, a channel or a person: see `bot.store.scope`.
    owner: str = Field(index=True)
    # A file that its workspace saw until schema 0009, and that its person has not shared again.
    is_withdrawn: bool = False
    # Where it was added, and by whom.
    platform: str
    workspace: str
    person: str
    data: dict[str, Any] = Field(sa_type=JSON)
    text_hash: str
    added_at: datetime


class PaperShare(SQLModel, table=True):
    """Whoever added a paper has given it to another channel or workspace too."""

    __tablename__ = "paper_share"

    owner: str = Field(primary_key=True)
    paper_id: str = Field(primary_key=True, foreign_key="added_paper.id", ondelete="CASCADE", index=True)
    # Where it was shared.
    platform: str
    workspace: str


class FullTextRow(SQLModel, table=True):
    __tablename__ = "full_text"

    # Any id that the paper has had.
    paper_id: str = Field(primary_key=True)
    # An Origin.
    origin: str
    # Of the file that it was loaded from.
    source_key: str = ""
    # Of the PDF that its pages are those of.
    url: str | None = None
    digest: str
    size: int
    used_at: datetime
    # Each once, between spaces, for questions across papers.
    terms: str
    # A FullText as compressed JSON.
    content: bytes


class PassageVectorRow(SQLModel, table=True):
    """Of added papers' texts. They stay out of Chroma, whose files keep what is deleted."""

    __tablename__ = "passage_vector"

    paper_id: str = Field(primary_key=True, foreign_key="full_text.paper_id", ondelete="CASCADE")
    number: int = Field(primary_key=True)
    model: str
    # Little-endian float16.
    vector: bytes
    # See Encoding.packed_words.
    words: bytes
