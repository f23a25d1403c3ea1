"""Fixtures for the Godot addon's tests. An import takes seconds, so all projects are copies of one."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "clients"))

import pytest
from engine import GAME, SETTINGS, Project
from harness import MindServer, find_programs


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def new_game(tmp_path_factory, home):
    """Makes an imported copy of the game's project. For fixtures that outlive one test."""
    imported = Project.create(tmp_path_factory.mktemp("game") / "project", home, GAME).import_files()
    return lambda: imported.copy(tmp_path_factory.mktemp("copy") / "project")


@pytest.fixture(scope="session")
def new_project(tmp_path_factory, new_game):
    """Makes an imported project that has only the addon. For fixtures that outlive one test."""
    imported = new_game().write("project.godot", SETTINGS).remove("game")
    return lambda: imported.copy(tmp_path_factory.mktemp("copy") / "project")


@pytest.fixture
def project(new_project):
    """A project with only the addon: `project.add(FOLDER).run("--script", "a.gd", expect=["a warning"])`."""
    return new_project()


@pytest.fixture
def game(new_game):
    """A copy of the game's project."""
    return new_game()


@pytest.fixture(scope="session")
def programs():
    return find_programs()


@pytest.fixture(scope="session")
def serve(programs, tmp_path_factory):
    """Starts a mind server on a folder of minds. It has no store, and runs until the last test has ended."""
    servers = []

    def serve(minds):
        servers.append(MindServer(programs["mind-server"], tmp_path_factory.mktemp("server"), minds=minds, store=False))
        return servers[-1]

    yield serve
    for server in servers:
        server.kill()
