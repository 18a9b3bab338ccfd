"""A person's token for their own assistant. No model is offered these, so a token cannot make another."""

from dataclasses import dataclass, field

from bot.store.access_tokens import TOKEN_PATTERN, delete_token, new_token, tokens_of
from bot.store.personal_data import note_direct_channel
from bot.tools.actor import Actor
from bot.tools.refusals import NotAllowed


@dataclass(frozen=True)
class IssuedToken:
    token: str = field(repr=False)
    replaces_earlier: bool
    # Where the tools are served, if the operator has said.
    url: str | None


def issue_token(actor: Actor) -> IssuedToken:
    _require_dm(actor)
    with actor.backend.database.write() as session:
        had_one = bool(tokens_of(session, actor.person))
        # What the token stores in this DM is then known to be this person's data.
        note_direct_channel(session, actor.channel, actor.person)
        token = new_token(session, actor.person, actor.channel, actor.now)
    return IssuedToken(token, had_one, actor.backend.mcp_url)


def revoke_token(actor: Actor) -> bool:
    """Whether they had one."""
    _require_dm(actor)
    with actor.backend.database.write() as session:
        had_one = bool(tokens_of(session, actor.person))
        delete_token(session, actor.person)
    return had_one


def without_tokens(text: str) -> str:
    """For what people type: one that is pasted into chat must not be kept as a search."""
    return TOKEN_PATTERN.sub("[token]", text)


def _require_dm(actor: Actor) -> None:
    if not actor.channel.direct:
        raise NotAllowed("I give and revoke tokens only in a DM. Please send me that there.")
