"""Fixtures for every client's tests. What they start is killed when the test ends."""

import pytest
from harness import Conform, MindServer, find_programs, make_certificate


@pytest.fixture(scope="session")
def programs():
    return find_programs()


@pytest.fixture
def listeners():
    started = []
    yield started
    for listener in started:
        listener.kill()


@pytest.fixture
def serve(programs, listeners, tmp_path_factory):
    """Starts a mind server: `serve("--body-token", "secret", minds=FOLDER, store=False)`."""

    def serve(*flags, **options):
        listeners.append(MindServer(programs["mind-server"], tmp_path_factory.mktemp("server"), flags, **options))
        return listeners[-1]

    return serve


@pytest.fixture
def server(serve):
    """A mind server with a store, and the minds in minds/."""
    return serve()


@pytest.fixture
def conform(programs, listeners):
    """Starts `mindwire conform`, with any further flags."""

    def conform(*flags):
        listeners.append(Conform(programs["mindwire"], flags))
        return listeners[-1]

    return conform


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """The files (authority, certificate, key) for a server with TLS."""
    return make_certificate(tmp_path_factory.mktemp("tls"))
