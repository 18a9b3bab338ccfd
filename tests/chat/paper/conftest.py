import pytest

from tests.harness.talk import Talk


@pytest.fixture
def talk(database, shelf, reader):
    return Talk(database, shelf, reader)
