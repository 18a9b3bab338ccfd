"""Slack's error codes, sorted by what should happen next, and put into words."""

from adapters.check_result import CERTIFICATE_FIX

RATE_LIMITED = "ratelimited"
# Codes of our own. No connection was made, so nothing was sent:
UNREACHABLE = "unreachable"
NO_CERTIFICATE = "certificate_not_trusted"
# The request may have arrived, but no readable answer came back:
NO_ANSWER = "no_answer"

_INVITE = "the bot is not in this conversation; type /invite @paperbot there, or use a DM with the bot"
_RESTRICTED = "an admin has restricted who may post in this channel"
_REINSTALL = "the app was uninstalled or its token is wrong; install it again"

_CHANNEL_ERRORS = {
    "channel_not_found": "the channel is deleted, or " + _INVITE,
    "not_in_channel": _INVITE,
    "is_archived": "the channel is archived",
    "restricted_action": _RESTRICTED,
    "restricted_action_read_only_channel": "the channel is read-only",
    "restricted_action_thread_only_channel": "the channel takes only replies in threads",
    "no_permission": _RESTRICTED,
    "ekm_access_denied": "an admin has suspended posting in this channel",
    "messages_tab_disabled": "the app's Messages tab is off; turn it on under App Home",
    "cannot_dm_bot": "this conversation is with another bot",
}
_WORKSPACE_ERRORS = {
    "token_revoked": _REINSTALL,
    "token_expired": "the token has expired; turn token rotation off and install the app again",
    "account_inactive": _REINSTALL,
    "invalid_auth": _REINSTALL,
    "not_authed": _REINSTALL,
    "not_allowed_token_type": "the token is of the wrong kind",
    "missing_scope": "the app lacks a permission; `paperbot doctor` says which",
    "team_access_not_granted": "the app has no access to this workspace",
}
_TRANSIENT_ERRORS = {
    RATE_LIMITED: "Slack asks the bot to slow down",
    "rate_limited": "Slack asks the bot to slow down",
    UNREACHABLE: "Slack cannot be reached",
    NO_CERTIFICATE: f"Slack's certificate cannot be checked. {CERTIFICATE_FIX.rstrip('.')}",
    "service_unavailable": "Slack is unavailable for now",
    "request_timeout": "the request did not reach Slack whole",
    "team_added_to_org": "Slack is moving this workspace",
    "org_login_required": "Slack is moving this workspace",
}
_UNKNOWN_OUTCOME = {
    NO_ANSWER: "Slack gave no answer",
    "internal_error": "Slack had an internal error",
    "fatal_error": "Slack had an internal error",
}


class SlackFault(Exception):
    def __init__(self, code: str, retry_after: float = 0.0) -> None:
        reasons = _CHANNEL_ERRORS | _WORKSPACE_ERRORS | _TRANSIENT_ERRORS | _UNKNOWN_OUTCOME
        self.reason = reasons.get(code, "Slack refused the request")
        super().__init__(f"{self.reason} ({code})")
        self.code = code
        self.retry_after = retry_after
        self.is_channel_error = code in _CHANNEL_ERRORS
        self.is_workspace_error = code in _WORKSPACE_ERRORS
        self.is_transient = code in _TRANSIENT_ERRORS
        self.outcome_unknown = code in _UNKNOWN_OUTCOME

    @property
    def worth_retrying(self) -> bool:
        """For a call that may safely be made twice."""
        return self.is_transient or self.outcome_unknown


def refused_token(setting: str, code: str) -> tuple[str, str]:
    """The problem and its fix."""
    fixes = {
        "SLACK_BOT_TOKEN": "On the app's Install App page, install it and copy the bot token (xoxb-…).",
        "SLACK_APP_TOKEN": "In Basic Information, add an app-level token (xapp-…) with connections:write.",
    }
    return f"Slack refused {setting} ({code}).", fixes[setting]
