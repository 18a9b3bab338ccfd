"""Tells a person's DM with the bot from their DMs with colleagues, which look the same in a payload."""

from dataclasses import replace

from cachetools import LRUCache

from adapters.slack.api import SlackApi, checked
from adapters.slack.errors import SlackFault
from adapters.slack.event_origin import Origin
from bot.store.scope import Person

_PEOPLE_KEPT = 10_000


class DirectMessages:
    def __init__(self, api: SlackApi) -> None:
        self._api = api
        self._dm_with_bot: LRUCache[Person, str] = LRUCache(_PEOPLE_KEPT)

    async def classify(self, token: str, origin: Origin) -> Origin:
        """The origin with `is_other_dm` set. If Slack doesn't say, someone else may be reading."""
        if not origin.channel.direct:
            return origin
        if origin.spoken:
            self._dm_with_bot[origin.person] = origin.channel_id
        elif origin.person not in self._dm_with_bot:
            try:
                opened = await checked(self._api.client(token).conversations_open(users=origin.user))
                self._dm_with_bot[origin.person] = opened["channel"]["id"]
            except (SlackFault, KeyError, TypeError):
                return replace(origin, is_other_dm=True)
        return replace(origin, is_other_dm=self._dm_with_bot[origin.person] != origin.channel_id)
