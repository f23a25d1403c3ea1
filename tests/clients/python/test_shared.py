"""The cases of every binding."""

import pytest
from shared import *  # noqa: F403
from shared import MODEL


@pytest.fixture
def driver():
    return MODEL
