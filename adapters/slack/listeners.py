"""The Bolt app: each payload is acknowledged, turned into a Request, and answered."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext
from slack_bolt.authorization import AuthorizeResult

from adapters.platform import Core
from adapters.slack.api import Json, SlackApi, checked, library_logger
from adapters.slack.busy_indicator import BusyIndicator
from adapters.slack.config import PLATFORM
from adapters.slack.direct_messages import DirectMessages
from adapters.slack.errors import SlackFault
from adapters.slack.event_origin import Origin
from adapters.slack.files import SlackFiles
from adapters.slack.lookups import SlackLookups
from adapters.slack.markup import typed_text
from adapters.slack.render import FORM_FIELD, modal, render
from adapters.slack.replies import Replier
from adapters.slack.workspaces import Workspaces
from bot.chat.button_ids import form_for
from bot.chat.command_descriptions import NO_PAPER_LINKED
from bot.chat.reply import Form, Placement, Reply, say
from bot.chat.request import COMMAND_NAMES, Conventions, Kind, Request
from bot.store.installs import Install

logger = logging.getLogger(__name__)

Handler = Callable[[str, Json], Awaitable[None]]

CONVENTIONS = Conventions(
    follow_up_hint="Mention me in the thread to ask about this.", has_private_pictures=False
)

_ANY = re.compile("")
# Other subtypes are edits, deletions, joins and the like.
_NEW_MESSAGE_SUBTYPES = (None, "file_share", "thread_broadcast")
_MOST_PREVIEWS = 5


class Listeners:
    def __init__(self, core: Core, api: SlackApi, workspaces: Workspaces) -> None:
        self._core = core
        self._api = api
        self._workspaces = workspaces
        self._direct_messages = DirectMessages(api)
        self._running: set[asyncio.Task[Any]] = set()
        self.events: dict[str, Handler] = {
            "app_mention": self._on_message,
            "message": self._on_message,
            "link_shared": self._on_links,
            "app_home_opened": self._on_home,
            "member_joined_channel": self._on_joined,
            "app_uninstalled": self._on_uninstall,
            "tokens_revoked": self._on_uninstall,
        }

    def app(self, signing_secret: str | None) -> AsyncApp:
        """Without a signing secret, the app must get its payloads from Socket Mode alone."""
        app = AsyncApp(
            name="paperbot",
            logger=library_logger(),
            client=self._api.client(),
            authorize=_authorize_later,
            signing_secret=signing_secret,
            request_verification_enabled=bool(signing_secret),
            ignoring_self_events_enabled=False,
            attaching_conversation_kwargs_enabled=False,
        )
        for name in COMMAND_NAMES:
            app.command(f"/{name}")(self._listener(self._on_command))
        app.block_action(_ANY)(self._listener(self._on_click))
        app.message_shortcut(_ANY)(self._listener(self._on_shortcut))
        app.view_submission(_ANY)(self._listener(self._on_form))
        for event, handler in self.events.items():
            app.event(event)(self._listener(handler))
        return app

    async def finish(self, seconds: float) -> None:
        """Give answers under way this long, then stop them."""
        if self._running:
            _, late = await asyncio.wait(self._running, timeout=seconds)
            for task in late:
                task.cancel()

    def _listener(self, handler: Handler) -> Callable[..., Awaitable[None]]:
        async def listen(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
            await ack()
            task = asyncio.create_task(self._logging_errors(handler(context.team_id or "", body)))
            self._running.add(task)
            task.add_done_callback(self._running.discard)

        return listen

    @staticmethod
    async def _logging_errors(work: Awaitable[None]) -> None:
        try:
            await work
        except SlackFault as fault:
            logger.error("Cannot answer on Slack: %s", fault)
        except Exception:
            logger.exception("Failed to handle a Slack payload")

    async def _on_command(self, team: str, body: Json) -> None:
        origin = Origin.of_command(team, body)
        if install := await self._find_install(origin):
            words = typed_text(body.get("text") or "", install.bot_user_id)
            command = body["command"].removeprefix("/")
            await self._answer(install, origin, kind=Kind.COMMAND, command=command, text=words)

    async def _on_message(self, team: str, body: Json) -> None:
        event = body["event"]
        by_person = event.get("user") and not (event.get("bot_id") or event.get("bot_profile"))
        if not by_person or event.get("edited") or event.get("subtype") not in _NEW_MESSAGE_SUBTYPES:
            return
        origin = Origin.of_message(team, event)
        if event["type"] == "message" and not origin.channel.direct:
            return
        install = await self._find_install(origin)
        if install and origin.user != install.bot_user_id:
            words = typed_text(event.get("text") or "", install.bot_user_id)
            await self._answer(
                install,
                origin,
                kind=Kind.MESSAGE,
                text=words,
                event_id=body.get("event_id", ""),
                attachments=await SlackFiles(self._api, install.token).attachments(event),
                has_outsiders=body.get("is_ext_shared_channel"),
            )

    async def _on_shortcut(self, team: str, body: Json) -> None:
        origin = Origin.of_shortcut(team, body)
        message = body["message"]
        if install := await self._find_install(origin):
            words = typed_text(message.get("text") or "")
            files = await SlackFiles(self._api, install.token).attachments(message)
            if not await self._answer(install, origin, kind=Kind.LINKS, text=words, attachments=files):
                await Replier(self._api, install.token, origin).send_privately(say(NO_PAPER_LINKED))

    async def _on_home(self, team: str, body: Json) -> None:
        event = body["event"]
        origin = Origin(team=team, user=event["user"], channel_id=event.get("channel", ""))
        if event.get("tab") != "home":
            return
        install = await self._find_install(origin)
        if install is None:
            return
        reply = await self._core.handle(self._request(install, origin, kind=Kind.HOME))
        if reply:
            view = {"type": "home", "blocks": render(reply).blocks, "private_metadata": origin.channel_id}
            await checked(self._api.client(install.token).views_publish(user_id=origin.user, view=view))

    async def _on_joined(self, team: str, body: Json) -> None:
        event = body["event"]
        origin = Origin(team=team, user=event["user"], channel_id=event["channel"])
        install = await self._find_install(origin)
        if install is None or origin.user != install.bot_user_id:
            return
        event_id = f"joined:{team}:{origin.channel_id}"
        reply = await self._core.handle(self._request(install, origin, kind=Kind.JOINED, event_id=event_id))
        if reply:
            client = self._api.client(install.token, retry_rate_limits=True)
            await checked(client.chat_postMessage(channel=origin.channel_id, **render(reply).message))

    async def _on_click(self, team: str, body: Json) -> None:
        origin = Origin.of_click(team, body)
        action = body["actions"][0]
        chosen = action.get("selected_option") or action
        button = chosen.get("value") or action["action_id"]
        install = await self._find_install(origin)
        if install is None:
            return
        if form := form_for(button):
            await self._open_form(form, body.get("trigger_id") or "", install, origin)
        else:
            await self._answer(install, origin, kind=Kind.CLICK, button=button)

    async def _open_form(self, form: Form, trigger_id: str, install: Install, origin: Origin) -> None:
        client = self._api.client(install.token)
        try:
            await checked(client.views_open(trigger_id=trigger_id, view=modal(form, origin.for_form())))
        except SlackFault as fault:
            logger.warning("Cannot open a form on Slack: %s", fault)
            apology = say("Sorry, Slack did not open the box. Please click again.")
            await Replier(self._api, install.token, origin).send_privately(apology)

    async def _on_form(self, team: str, body: Json) -> None:
        origin = Origin.of_form(team, body)
        view = body["view"]
        words = view["state"]["values"][FORM_FIELD][FORM_FIELD].get("value") or ""
        if install := await self._find_install(origin):
            await self._answer(
                install, origin, kind=Kind.CLICK, button=view["callback_id"], text=words.strip()
            )

    async def _on_links(self, team: str, body: Json) -> None:
        event = body["event"]
        origin = Origin.of_links(team, event)
        install = await self._find_install(origin)
        if install is None:
            return
        origin = await self._direct_messages.classify(install.token, origin)
        distinct_urls = list(dict.fromkeys(link["url"] for link in event.get("links", ())))
        previews: dict[str, Reply] = {}
        for number, url in enumerate(distinct_urls[:_MOST_PREVIEWS]):
            event_id = ""
            if body.get("event_id"):
                event_id = f"{body['event_id']}:{number}"
            request = self._request(
                install,
                origin,
                kind=Kind.LINKS,
                text=typed_text(url),
                event_id=event_id,
                has_outsiders=body.get("is_ext_shared_channel") or None,
            )
            reply = await self._core.handle(request)
            # A preview is seen by all, so there is none where replies must be private.
            if reply and reply.placement is not Placement.PRIVATE:
                previews[url] = reply
        if not previews:
            return
        if event.get("unfurl_id") and event.get("source"):
            target = {"unfurl_id": event["unfurl_id"], "source": event["source"]}
        else:
            target = {"channel": origin.channel_id, "ts": event.get("message_ts")}
        unfurls = {url: {"blocks": render(reply, is_preview=True).blocks} for url, reply in previews.items()}
        with self._core.posting(origin.channel):
            await checked(
                self._api.client(install.token, retry_rate_limits=True).chat_unfurl(unfurls=unfurls, **target)
            )
            if event.get("source") != "composer":
                first_preview, *_ = previews.values()
                await self._core.posted(origin.channel, origin.anchor, first_preview)

    async def _on_uninstall(self, team: str, body: Json) -> None:
        event = body["event"]
        is_uninstall = event["type"] == "app_uninstalled"
        revoked_tokens = event.get("tokens") or {}
        if not is_uninstall and not revoked_tokens.get("bot"):
            return
        when = datetime.now(UTC)
        if body.get("event_time"):
            # Slack gives whole seconds.
            when = datetime.fromtimestamp(body["event_time"] + 1, UTC)
        if is_uninstall:
            await self._core.uninstalled(PLATFORM, team, when)
        await self._workspaces.uninstalled(team, when)

    async def _find_install(self, origin: Origin) -> Install | None:
        try:
            install = await self._workspaces.find(origin.team)
        except Exception:
            await self._respond_without_token(
                origin, "Sorry, something went wrong on my side. Please try again."
            )
            raise
        if install is None:
            logger.warning("Slack workspace %s has not installed the app here.", origin.team)
            await self._respond_without_token(
                origin, "paperbot is not installed in this workspace. Ask an admin to install it."
            )
        return install

    async def _respond_without_token(self, origin: Origin, words: str) -> None:
        """With no token, only a response URL can answer."""
        if origin.response_url:
            message = render(say(words)).message | {"response_type": "ephemeral", "replace_original": False}
            await self._api.respond(origin.response_url, message)

    async def _answer(self, install: Install, origin: Origin, **details: Any) -> Reply | None:
        origin = await self._direct_messages.classify(install.token, origin)
        request = self._request(install, origin, **details)
        replier = Replier(self._api, install.token, origin)
        busy = BusyIndicator(self._api, install.token, origin)
        reply = None
        try:
            if reply := await self._core.handle(request, busy.show):
                await replier.show(self._core, reply)
                await self._core.shown(reply, busy.show)
        except Exception:
            await self._logging_errors(
                replier.send_privately(say("Sorry, I could not answer that. Please try again."))
            )
            raise
        finally:
            # Where more is to come, the late reply clears it.
            if reply is None or not reply.waiting:
                await busy.clear()
        return reply

    def _request(self, install: Install, origin: Origin, **details: Any) -> Request:
        return Request(
            person=origin.person,
            channel=origin.channel,
            anchor=origin.anchor,
            on_private_message=origin.ephemeral,
            lookups=SlackLookups(
                self._api, install.token, origin, is_only_workspace=self._workspaces.is_single
            ),
            address=origin.address,
            conventions=CONVENTIONS,
            **details,
        )


async def _authorize_later(team_id: str | None) -> AuthorizeResult:
    """Bolt authorizes before it acknowledges. Tokens are looked up later, so no database delays that."""
    return AuthorizeResult(enterprise_id=None, team_id=team_id)
