"""Fixtures for the Python package's tests. `play` and `game` run a test once for each way to drive a world."""

import pytest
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


@pytest.fixture
def game(play, server):
    return play(server.url)
