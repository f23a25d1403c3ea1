"""Fixtures for the Python package's tests. `play` runs a test on each loop, and `game` in each place too."""

import pytest
from harness import MINDS
from porter import Game


@pytest.fixture(params=["plain", "asyncio", "real time"])
def loop(request):
    return request.param


@pytest.fixture
def play(loop):
    """Makes a game: `play(url, token="secret")`."""
    games = []

    def play(url, **options):
        games.append(Game(url, loop, **options))
        return games[-1]

    yield play
    for game in games:
        game.close()


@pytest.fixture(params=["server", "process"])
def place(request):
    """A server's URL, or a folder of minds."""
    return request.getfixturevalue("server").url if request.param == "server" else MINDS


@pytest.fixture
def game(play, place):
    return play(place)


@pytest.fixture
def served(play, server):
    """A game whose test needs the server."""
    return play(server.url)
