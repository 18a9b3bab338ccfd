"""The files that people send: where they are, and why Slack withholds one."""

import logging

from adapters.downloads import AccessDenied, download
from adapters.slack.api import Json, SlackApi, checked, granted_scopes
from adapters.slack.errors import SlackFault
from bot.errors import PaperbotError
from bot.store.scope import Channel
from bot.tasks.kinds import Attachment

logger = logging.getLogger(__name__)

# Enterprise Grid redirects from the first to the second.
_FILE_HOSTS = ("files.slack.com", "files-origin.slack.com", "files.slack-gov.com")
_TIMEOUT_SECONDS = 10
_WITHHELD = ("file_not_found", "not_visible", "access_denied", "missing_scope")

_ADD_SCOPE = "Slack gives files only to an app with the scope files:read; paperbot doctor says how to add it"
_INVITE = (
    "Slack gives me files only in channels that I have joined. Type /invite @paperbot here, and try again"
)
_USE_OWN_DM = "Slack gives me no files from a DM that I am not in. Upload it in your DM with me"
_UPLOAD = "Upload the file itself, here or in your DM with me"


class SlackFiles:
    def __init__(self, api: SlackApi, token: str) -> None:
        self._api = api
        self._token = token
        self._client = api.client(token)

    async def attachments(self, message: Json) -> tuple[Attachment, ...]:
        """A file whose address is not known goes by its id."""
        attachments = []
        for file in message.get("files") or ():
            # A file from another organisation comes with neither name nor address.
            if file.get("file_access") == "check_file_info":
                try:
                    file = await self._details(file["id"])
                except SlackFault as fault:
                    logger.warning("Cannot look up a Slack file: %s", fault)
            # A screenshot beside a question is no paper.
            if not file.get("mimetype", "").startswith("image/"):
                address = _address_of(file) or file.get("id", "")
                attachments.append(Attachment(file.get("name") or "the file", address))
        return tuple(attachments)

    def download(self, channel: Channel, address: str) -> bytes:
        """Blocks. Raises PaperbotError."""
        try:
            return self._content(address)
        except AccessDenied as refusal:
            raise PaperbotError(f"{refusal}. {self._advice(channel)}") from None

    def _content(self, address: str) -> bytes:
        if "://" not in address:
            address = self._look_up(address)
        headers = {"Authorization": f"Bearer {self._token}"}
        content = download(address, _FILE_HOSTS, self._client.base_url, headers)
        if content.lstrip()[:15].lower().startswith((b"<!doctype html", b"<html")):
            raise AccessDenied("I got a login page instead of the file")
        return content

    def _look_up(self, file_id: str) -> str:
        try:
            address = _address_of(self._api.wait_for(self._details(file_id), _TIMEOUT_SECONDS))
        except SlackFault as fault:
            if fault.code not in _WITHHELD:
                raise PaperbotError(str(fault)) from None
            address = ""
        if not address:
            raise AccessDenied("I was refused the file")
        return address

    async def _details(self, file_id: str) -> Json:
        answer = await checked(self._client.files_info(file=file_id))
        return answer.get("file") or {"id": file_id}

    def _advice(self, channel: Channel) -> str:
        """A refusal does not name its cause, so Slack is asked about each."""
        try:
            if not self._api.wait_for(self._has_joined(channel), _TIMEOUT_SECONDS):
                if channel.id.startswith("D"):
                    return _USE_OWN_DM
                return _INVITE
            scopes = self._api.wait_for(granted_scopes(self._client), _TIMEOUT_SECONDS)
        except SlackFault as fault:
            logger.warning("Cannot find out why Slack withholds a file: %s", fault)
            return _UPLOAD
        if "files:read" not in scopes:
            return _ADD_SCOPE
        return _UPLOAD

    async def _has_joined(self, channel: Channel) -> bool:
        try:
            answer = await checked(self._client.conversations_info(channel=channel.id))
        except SlackFault as fault:
            if fault.code == "channel_not_found":
                return False
            raise
        # A DM has no such field.
        return bool((answer.get("channel") or {}).get("is_member", True))


def _address_of(file: Json) -> str:
    return str(file.get("url_private_download") or file.get("url_private") or "")
