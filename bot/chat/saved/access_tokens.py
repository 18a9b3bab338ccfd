"""Getting and revoking the token for one's own assistant."""

from bot.chat.reply import Reply, bold, code, note, paragraph, say
from bot.chat.request import Request
from bot.intents.actions import IssueToken, RevokeToken
from bot.tools.access_tokens import issue_token, revoke_token
from bot.tools.actor import Actor


def issue(actor: Actor, _request: Request, _intent: IssueToken) -> Reply:
    issued = issue_token(actor)
    blocks = [paragraph(bold("Your MCP token: "), code(issued.token))]
    if issued.url:
        blocks.append(paragraph("Give it to your assistant as the bearer token for ", code(issued.url), "."))
    else:
        blocks.append(paragraph("Give it to your assistant as a bearer token. Whoever runs me has the URL."))
    if issued.replaces_earlier:
        blocks.append(paragraph("Your earlier token no longer works."))
    warning = "Whoever has it acts as you here, with your list and your papers. I cannot show it again. "
    return Reply((*blocks, note(warning, code("/saved token revoke"), " ends it.")))


def revoke(actor: Actor, _request: Request, _intent: RevokeToken) -> Reply:
    if revoke_token(actor):
        return say("Your token is revoked.")
    return say("You have no token.")
