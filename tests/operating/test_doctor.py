import pytest
from sqlalchemy import text

from adapters.cli import wiring
from bot.models.graph_cache import ModelUnavailable
from bot.search.index.chroma import Chroma
from bot.store.installs import Install, Installs
from tests.harness.discord import DiscordStandIn
from tests.harness.discord_world import snowflake
from tests.harness.library import NOW, add, library_of
from tests.harness.servers import free_port
from tests.operating.world import KEY, NEWCOMER, PAPERS, in_channel


@pytest.fixture
def library(database, tmp_path):
    return library_of(database, tmp_path, PAPERS)


def complaints(ran, *, warning=False):
    found = [each for each in ran.json if not each["ok"] and each["warning"] == warning]
    return [f"{each['check']}: {each['message']} {each['fix']}" for each in found]


def the_failure(ran):
    (failure,) = complaints(ran)
    assert ran.returncode == 1
    return failure


@pytest.mark.both_databases
def test_a_sound_install_passes_every_check(library, paperbot, database_url, slack, discord):
    discord.room()
    ran = paperbot(
        "doctor", "--json", PAPERBOT_DATABASE_URL=database_url, **slack.settings, **discord.environment
    )
    assert (ran.returncode, [each for each in ran.json if not each["ok"]]) == (0, [])
    checked = {"settings", "slack", "discord", "storage", "database", "admission", "model", "index"}
    assert {each["check"] for each in ran.json} == checked
    assert "Chroma holds the vectors" in ran.stdout


def test_a_new_install_passes_with_its_next_steps(paperbot):
    ran = paperbot("doctor")
    assert (ran.returncode, "paperbot setup" in ran.stdout, "paperbot ingest" in ran.stdout) == (
        0,
        True,
        True,
    )


def test_every_failure_is_listed_with_its_fix_and_without_secrets(paperbot, slack, discord, monkeypatch):
    monkeypatch.setattr(slack, "scopes", slack.scopes - {"files:write"})
    settings = slack.settings | discord.environment | {"DISCORD_TOKEN": "hush-hush"}
    url = f"postgresql://me:hush@127.0.0.1:{free_port()}/papers"
    ran = paperbot("doctor", "--json", PAPERBOT_DATABASE_URL=url, **settings)
    scope, token, database = complaints(ran)
    assert ("Add files:write" in scope, "Reset Token" in token) == (True, True)
    assert "Check PAPERBOT_DATABASE_URL" in database
    assert (ran.returncode, "hush" in ran.stdout + ran.stderr) == (1, False)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"PAPERBOT_HEALTH_PORT": "many"}, "settings: A setting is wrong. PAPERBOT_HEALTH_PORT"),
        ({"PAPERBOT_DATABASE_URL": "mysql://db"}, "database: PAPERBOT_DATABASE_URL must"),
        ({"PAPERBOT_DATA_DIR": "paperbot.db/inside"}, "set PAPERBOT_DATA_DIR"),
        ({"SLACK_BOT_TOKEN": "xoxb-alone"}, "Set SLACK_APP_TOKEN"),
        ({"DISCORD_TOKEN": "any", "PAPERBOT_DISCORD_SHARD_IDS": "0"}, "need a shard count"),
    ],
)
def test_a_wrong_setting_is_named(database, paperbot, settings, expected):
    assert expected in the_failure(paperbot("doctor", "--json", **settings))


def test_a_chroma_server_that_is_down_fails_even_with_no_papers(paperbot):
    ran = paperbot("doctor", "--json", PAPERBOT_CHROMA_URL=f"http://127.0.0.1:{free_port()}")
    assert "Check PAPERBOT_CHROMA_URL" in the_failure(ran)


def test_a_newer_schema_and_a_damaged_file_fail(database, paperbot, tmp_path):
    with database.write() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "Upgrade paperbot" in the_failure(paperbot("doctor", "--json"))
    database.close()
    (tmp_path / "paperbot.db").write_text("ruin" * 999)
    assert "paperbot restore" in the_failure(paperbot("doctor", "--json"))


def test_a_model_that_cannot_be_had_fails(library, paperbot, monkeypatch):
    def refuse(name, *_, **__):
        raise ModelUnavailable(f"Cannot fetch the model {name}.")

    monkeypatch.setattr(wiring, "load_embedder", refuse)
    failure = the_failure(paperbot("doctor", "--json", PAPERBOT_MODEL="no/such"))
    assert ("no/such" in failure, "keywords only" in failure) == (True, True)


def test_another_encryption_key_fails(database, paperbot):
    Installs(database, "slack", KEY).save(Install("T1", "xoxb-invented"), NOW)
    oauth = dict.fromkeys(("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "SLACK_SIGNING_SECRET"), "invented")
    assert "Put that key back" in the_failure(
        paperbot("doctor", "--json", PAPERBOT_ENCRYPTION_KEY=KEY[::-1], **oauth)
    )


def test_what_the_bot_survives_is_a_note(library, paperbot, database, tmp_path, slack):
    (tmp_path / ".env").write_text(
        "PAPERBOT_MODLE=x\n" + "".join(f"{k}={v}\n" for k, v in slack.settings.items())
    )
    (tmp_path / ".env").chmod(0o644)
    in_channel(library).ask("/daily subscribe")
    add(database, [NEWCOMER], "later")
    with database.write() as session:
        session.exec(text("UPDATE subscription SET paused_by = 'channel', problem = 'it is archived'"))
        session.exec(text("UPDATE source SET refresh_problem = 'status 500' WHERE name = 'later'"))
    serving = Chroma(tmp_path / "index" / "chroma")
    assert serving.worth_syncing()
    ran = paperbot("doctor", "--json")
    serving.close()
    expected = [
        "mean PAPERBOT_MODEL?",
        "chmod 600",
        "archived",
        "status 500",
        "1 of 11 papers",
    ]
    notes = complaints(ran, warning=True)
    assert [words in note for words, note in zip(expected, notes, strict=True)] == [True] * 5
    assert (ran.returncode, "Another paperbot process" in ran.stdout) == (0, True)


def test_a_server_that_is_not_admitted_is_named_with_the_whole_value_to_set(paperbot, slack):
    with DiscordStandIn() as discord:
        lab, elsewhere = discord.server(), discord.server(name="Elsewhere", owner=snowflake())
        settings = slack.settings | discord.environment
        ran = paperbot("doctor", "--json", **settings)
        (advice,) = [each for each in complaints(ran, warning=True) if each.startswith("admission")]
        value = ",".join(sorted([lab.guild, elsewhere.guild, "T1"]))
        assert f"{elsewhere.guild} ('Elsewhere') is not admitted" in advice
        assert f"PAPERBOT_WORKSPACES={value} " in advice
        assert "not admitted" not in paperbot("doctor", PAPERBOT_WORKSPACES=value, **settings).stdout
        assert (
            "Slack T1 is not admitted" in paperbot("doctor", PAPERBOT_WORKSPACES=lab.guild, **settings).stdout
        )
