"""Fixtures for the Godot addon's tests. An import takes seconds, so each kind of project is imported once."""

import pytest
from engine import GAME, Project


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def new_project(tmp_path_factory, home):
    """Makes an imported project that has only the addon. For fixtures that outlive one test."""
    imported = Project.create(tmp_path_factory.mktemp("empty") / "project", home).import_files()
    return lambda: imported.copy(tmp_path_factory.mktemp("copy") / "project")


@pytest.fixture(scope="session")
def new_game(tmp_path_factory, home):
    """Makes an imported copy of the game's project. For fixtures that outlive one test."""
    imported = Project.create(tmp_path_factory.mktemp("game") / "project", home, GAME).import_files()
    return lambda: imported.copy(tmp_path_factory.mktemp("copy") / "project")


@pytest.fixture
def project(new_project):
    """A project with only the addon: `project.add(FOLDER).run("--script", "a.gd", expect=["a warning"])`."""
    return new_project()


@pytest.fixture
def game(new_game):
    """A copy of the game's project."""
    return new_game()
