"""The files that people send: how they are found, and where the token may go."""

import httpx
import pytest

from bot.errors import PaperbotError
from tests.harness.slack_state import bot_token

PDF = b"%PDF-1.7 socks"
FILES, ORIGIN = "https://files.slack.com", "https://files-origin.slack.com"


@pytest.fixture
def any_host_is_the_stand_in(slack, monkeypatch):
    """Whatever host a request names, it goes to the stand-in, which notes the name."""
    send, stand_in = httpx.HTTPTransport.handle_request, httpx.URL(slack.url)

    def to_stand_in(_, request):
        url = request.url.copy_with(scheme="http", host=stand_in.host, port=stand_in.port)
        return send(transport, httpx.Request(request.method, url, headers=request.headers))

    with httpx.HTTPTransport() as transport:
        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", to_stand_in)
        yield


def downloaded(bot, request):
    (file,) = request.attachments
    return bot.platform.late.download(request.channel, file.address)


@pytest.mark.usefixtures("any_host_is_the_stand_in")
def test_a_redirect_on_enterprise_grid_gets_the_token_again(slack, chat, bot):
    slack.mention("read", files=[slack.file("a.pdf", PDF, host=FILES, moved_to=ORIGIN)]).answer()
    assert downloaded(bot, chat.requests[0]) == PDF
    assert slack.downloads == [("files.slack.com", bot_token()), ("files-origin.slack.com", bot_token())]


@pytest.mark.usefixtures("any_host_is_the_stand_in")
@pytest.mark.parametrize(
    "elsewhere", ["https://files.example", "https://files.slack.com.example", "http://files-origin.slack.com"]
)
def test_the_token_goes_to_no_other_host(slack, chat, bot, elsewhere):
    slack.mention("read", files=[slack.file("a.pdf", PDF, host=FILES, moved_to=elsewhere)]).answer()
    slack.mention("read", files=[slack.file("b.pdf", PDF, host=elsewhere)]).answer()
    for request in chat.requests:
        with pytest.raises(PaperbotError, match="Upload the file"):
            downloaded(bot, request)
    assert slack.downloads == [("files.slack.com", bot_token())]


def test_a_file_from_another_organisation_is_looked_up(slack, chat, bot):
    files = [slack.file("list.bib", b"@misc{a}", connect=True), slack.file("shot.png", b"png", connect=True)]
    slack.mention("load", files=files).answer()
    assert [file.name for file in chat.requests[0].attachments] == ["list.bib"]
    assert downloaded(bot, chat.requests[0]) == b"@misc{a}"


def test_a_lookup_that_failed_is_made_again_for_the_download(slack, chat, bot):
    slack.fail("500", "files.info", times=2)
    slack.mention("read", files=[slack.file("a.pdf", PDF, connect=True)]).answer()
    with pytest.raises(PaperbotError, match="Slack gave no answer"):
        downloaded(bot, chat.requests[0])
    assert downloaded(bot, chat.requests[0]) == PDF


@pytest.mark.parametrize("connect", [False, True])
@pytest.mark.parametrize(
    ("channel", "private", "advice"),
    [
        ("C1", False, "/invite @paperbot"),
        ("C1", True, "/invite @paperbot"),
        ("DTWO", True, "your DM with me"),
    ],
)
def test_the_advice_fits_where_the_bot_has_not_joined(slack, chat, bot, connect, channel, private, advice):
    room = slack.room(channel)
    room.member, room.private = False, private
    slack.shortcut(
        "", channel=channel, files=[slack.file("a.pdf", PDF, channel=channel, connect=connect)]
    ).answer()
    with pytest.raises(PaperbotError, match=advice) as refusal:
        downloaded(bot, chat.requests[0])
    assert "files:read" not in str(refusal.value)
    assert ("/invite" in str(refusal.value)) == (channel == "C1")
    room.member = True
    assert downloaded(bot, chat.requests[0]) == PDF


@pytest.mark.parametrize("connect", [False, True])
def test_the_scope_is_blamed_when_it_is_missing(slack, chat, bot, connect):
    slack.scopes.remove("files:read")
    slack.mention("read", files=[slack.file("a.pdf", PDF, connect=connect)]).answer()
    with pytest.raises(PaperbotError, match="files:read"):
        downloaded(bot, chat.requests[0])
