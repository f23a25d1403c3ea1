"""The cases of every binding, with porter/driver.gd."""

from pathlib import Path

import pytest
from engine import variables
from harness import MINDS, Conform
from shared import *  # noqa: F403


@pytest.fixture(scope="module")
def driver(new_project):
    project = new_project().add(Path(__file__).parent / "porter")
    settings = [f"{name}={value}" for name, value in variables(project.home).items()]
    return ["env", *settings, *project.command("--script", "driver.gd", "--")]


@pytest.fixture(scope="module")
def server(serve):
    return serve(MINDS)


@pytest.fixture
def conform(programs, request):
    def conform(*flags):
        mind = Conform(programs["mindwire"], flags)
        request.addfinalizer(mind.kill)
        return mind

    return conform
