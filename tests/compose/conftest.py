"""Gives each test a compose project, and reports how long each fault stopped a world."""

import os

import pytest

pytest.register_assert_rewrite("containers", "lockstep", "stack")

from stack import Stack  # noqa: E402


@pytest.fixture
def image():
    assert "MINDWIRE_IMAGE" in os.environ, "no image: run scripts/check compose"
    return os.environ["MINDWIRE_IMAGE"]


@pytest.fixture
def stack(tmp_path, image):
    stack = Stack(tmp_path, image)
    yield stack
    stack.remove()


def pytest_terminal_summary(terminalreporter):
    """What tests have noted with `record_property`. These times are shown, and never asserted."""
    for report in terminalreporter.stats.get("passed", []):
        for what, seconds in report.user_properties:
            terminalreporter.write_line(f"{seconds:5.1f} s {what}")
