from contextlib import closing

import pytest
from jsonschema import validate

from bot.calls.caller import ToolCaller
from bot.calls.definitions import tool_definitions
from bot.tools.actor import LOCAL_CHANNEL, LOCAL_PERSON, Actor
from tests.harness.archive import Archive
from tests.privacy.community import Community


@pytest.fixture
def archive():
    with Archive() as running:
        yield running


@pytest.fixture
def lab(database, tmp_path, archive):
    with closing(Community(database, tmp_path, archive)) as community:
        yield community


@pytest.fixture
def call(lab):
    """As the terminal's user. Every result is held to its tool's output schema."""

    def checked_call(tool, *, patience=60, worker=lab.tasks, **arguments):
        actor = Actor(backend=lab.backend, person=LOCAL_PERSON, channel=LOCAL_CHANNEL)
        result = ToolCaller(worker, patience).call(actor, tool, arguments)
        validate(result, tool_definitions()[tool].output_schema)
        return result

    return checked_call
