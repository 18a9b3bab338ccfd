"""Shows that the bot is at work on a mention or a DM."""

from contextlib import suppress

from adapters.slack.api import SlackApi, checked
from adapters.slack.errors import SlackFault
from adapters.slack.event_origin import Origin

_REACTION = "eyes"


class BusyIndicator:
    """The thread's status if the app is declared as an agent, and otherwise a reaction to the message.

    Slack takes neither away when the answer comes. A call that fails does no harm.
    """

    def __init__(self, api: SlackApi, token: str, origin: Origin, *, is_shown: bool = False) -> None:
        self._client = api.client(token)
        self._origin = origin
        self._is_shown = is_shown

    async def show(self) -> None:
        origin = self._origin
        if not origin.asked_ts:
            return
        self._is_shown = True
        if not await self._set_status("processing"):
            with suppress(SlackFault):
                await checked(
                    self._client.reactions_add(
                        channel=origin.channel_id, timestamp=origin.asked_ts, name=_REACTION
                    )
                )

    async def clear(self) -> None:
        origin = self._origin
        if not origin.asked_ts or not self._is_shown:
            return
        await self._set_status("active")
        with suppress(SlackFault):
            await checked(
                self._client.reactions_remove(
                    channel=origin.channel_id, timestamp=origin.asked_ts, name=_REACTION
                )
            )

    async def _set_status(self, status: str) -> bool:
        origin = self._origin
        if not origin.thread_ts:
            return False
        thread = {"channel_id": origin.channel_id, "thread_ts": origin.thread_ts}
        try:
            await checked(
                self._client.api_call("agents.sessions.setStatus", json=thread | {"status": status})
            )
        except SlackFault:
            return False
        return True
