import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from adapters.slack.config import SlackConfig
from adapters.slack.listeners import Listeners
from adapters.slack.setup import SCOPES, check, create_app_link, manifest
from bot.errors import PaperbotError
from tests.harness.slack import SlackStandIn
from tests.harness.slack_state import APP_TOKEN, METHOD_SCOPES, bot_token

ROOT = Path(__file__).parents[3]
FILES = {"slack-manifest.yml": None, "slack-manifest-http.yml": "https://paperbot.example.org"}
EVENT_SCOPES = {"app_mention": "app_mentions:read", "message.im": "im:history", "link_shared": "links:read"}


def scopes_that_the_code_uses(events):
    source = "".join(path.read_text() for path in (ROOT / "adapters/slack").glob("*.py"))
    called = re.findall(r"\.((?:chat|conversations|files|reactions|users|views)_\w+)\(", source)
    methods = {name.replace("_", ".", 1).replace("upload_v2", "getUploadURLExternal") for name in called}
    needed = {METHOD_SCOPES[method] for method in methods} | {EVENT_SCOPES.get(event) for event in events}
    needed |= {"files:read"} if "url_private" in source else set()
    kinds = ("channels", "groups", "im", "mpim")
    return {scope.format(kind) for scope in needed - {None} for kind in kinds} | {
        "commands",
        "chat:write.public",
    }


@pytest.mark.parametrize(("name", "public_url"), FILES.items())
def test_deployed_manifests_hold_what_the_code_uses(name, public_url):
    deployed = yaml.safe_load((ROOT / "deploy" / name).read_text())
    assert deployed == manifest(public_url)
    commands = deployed["features"]["slash_commands"]
    assert [command["command"] for command in commands] == ["/paper", "/area", "/daily", "/reading"]
    events = deployed["settings"]["event_subscriptions"]["bot_events"]
    assert {event.split(".")[0] for event in events} == set(Listeners(None, None, None).events)
    assert set(deployed["oauth_config"]["scopes"]["bot"]) == scopes_that_the_code_uses(events)
    assert deployed["settings"]["socket_mode_enabled"] == (public_url is None)
    assert {command.get("url") for command in commands} == {public_url and f"{public_url}/slack/events"}
    assert len(deployed["features"]["unfurl_domains"]) <= 5


def test_the_manual_explains_every_scope():
    manual = (ROOT / "docs/slack.md").read_text()
    assert [scope for scope in SCOPES if f"`{scope}`" not in manual] == []


def test_the_link_carries_the_manifest():
    query = parse_qs(urlsplit(create_app_link()).query)
    assert (query["new_app"], json.loads(query["manifest_json"][0])) == (["1"], manifest())
    with pytest.raises(PaperbotError, match="https://"):
        create_app_link("paperbot.example.org")


def problems(slack, **settings):
    usual = {"bot_token": bot_token(), "app_token": APP_TOKEN, "api_url": slack.api_url}
    findings = check(SlackConfig(**usual | settings))
    assert findings
    return [f"{finding.message} {finding.fix}" for finding in findings if not finding.ok]


def test_check_names_each_wrong_token_and_missing_scope_with_its_fix(slack):
    assert problems(slack) == []
    bot, app = problems(slack, bot_token="xoxb-wrong", app_token="xapp-wrong")
    assert re.search("SLACK_BOT_TOKEN.*Install App", bot)
    assert re.search("SLACK_APP_TOKEN.*connections:write", app)
    slack.scopes -= {"files:write"}
    (scope,) = problems(slack)
    assert re.search("files:write, needed for charts.*reinstall", scope)
    assert "SLACK_SIGNING_SECRET" in problems(slack, app_token=None)[0]


@pytest.mark.parametrize("fault", ["500", "429", "drop"])
def test_check_does_not_blame_a_token_for_an_outage(slack, fault):
    slack.fail(fault, "auth.test")
    (problem,) = problems(slack)
    assert problem.startswith("Cannot check SLACK_BOT_TOKEN")


def test_check_says_when_slack_cannot_be_reached():
    with SlackStandIn() as stopped:
        pass
    assert "cannot be reached" in problems(stopped)[0]


def test_settings_print_without_their_secrets():
    names = ("bot_token", "app_token", "signing_secret", "client_secret", "encryption_key")
    assert "hush" not in repr(SlackConfig(**dict.fromkeys(names, "hush")))
