from contextlib import closing

import pytest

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
