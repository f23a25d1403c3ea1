"""The programs and the C library, built for Windows, do under wine what they do on Linux."""

import socket
import subprocess

import pytest
from harness import MINDS, PATIENCE, ROOT, Listener, find_programs
from shared import case

VILLAGE = ["village", "--headless", "--ticks", "2000", "--trace"]


def on_linux(program, *arguments):
    command = [find_programs()[program], *arguments]
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, timeout=5 * PATIENCE).stdout


@pytest.fixture(scope="module")
def village(tmp_path_factory):
    """The lines of the trace that Linux gives."""
    trace = tmp_path_factory.mktemp("linux") / "village.jsonl"
    on_linux("mindwire", "run", *VILLAGE, trace)
    lines = trace.read_bytes().split(b"\n")
    assert len(lines) > 100
    return lines


@pytest.fixture(scope="module")
def porter(windows):
    windows.compile(ROOT / "tests/clients/c/porter.c", "porter.exe", "-l:libmindwire_c.dll.a")

    def play(place, name, folder):
        commands, printed = case(name, windows.path(folder))
        assert windows.run("porter", place, commands=commands).splitlines() == printed

    return play


@pytest.fixture
def serve(windows, tmp_path):
    """Starts mind-server.exe with a store in SQLite, and gives its URL."""
    started = []

    def serve(minds):
        flags = ["--minds", windows.path(minds), "--store", windows.path(tmp_path / "mindwire.db")]
        server = Listener()
        server.listen([*windows.command("mind-server"), *flags, "--listen", "127.0.0.1:0"], env=windows.environment)
        started.append(server)
        return server.url

    yield serve
    for server in started:
        server.kill()


def test_the_stories_pass(windows):
    summary = on_linux("mindwire", "test", ROOT / "scenarios").splitlines()[-1]
    assert windows.run("mindwire", "test", ROOT / "scenarios").splitlines()[-1] == summary


def test_the_village_gives_the_trace_that_linux_gives(windows, village, tmp_path):
    windows.run("mindwire", "run", *VILLAGE, tmp_path / "trace")
    assert (tmp_path / "trace").read_bytes().split(b"\n") == village


def test_sim_world_plays_against_the_server(windows, serve):
    windows.run("sim-world", "village", "--headless", "--ticks", "100", "--mind", serve(ROOT / "scenarios/village"))


def test_the_c_example_prints_what_it_does_on_linux(windows):
    windows.compile(ROOT / "clients/c/example/pup.c", "pup.exe", "-l:libmindwire_c.dll.a")
    assert windows.run("pup") == "ate the bone at 2\nate the bone at 5\nNo more bones.\n"


@pytest.mark.parametrize("place", ["process", "server"])
@pytest.mark.parametrize("names", ["day", "saves", "saving loading"])
def test_the_shared_cases(porter, serve, tmp_path, place, names):
    minds = MINDS if place == "process" else serve(MINDS)
    for name in names.split():
        porter(minds, name, tmp_path)


@pytest.mark.parametrize("path", [r"C:\\Shared minds\\greeting.asl", "C:/Shared minds/greeting.asl"])
def test_an_include_with_a_drive_letter_is_absolute(windows, tmp_path, path):
    (windows.drive / "Shared minds").mkdir(exist_ok=True)
    (windows.drive / "Shared minds/greeting.asl").write_text('+!greet <- .print("Hello from drive C").\n')
    (tmp_path / "host.asl").write_text(f'{{ include("{path}") }}\n!greet.\n')
    assert "Hello from drive C" in windows.run("mindwire", "exec", tmp_path / "host.asl")


def test_a_taken_port_is_named(windows):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        printed = windows.run("mind-server", "--minds", MINDS, "--listen", address, status=1)
    assert f"cannot listen on {address}" in printed
    assert "os error 10048" in printed  # WSAEADDRINUSE


def test_the_godot_extension_exports_its_entry_point(windows):
    command = ["x86_64-w64-mingw32-objdump", "--private-headers", windows.built / "mindwire_godot.dll"]
    assert "gdext_rust_init" in subprocess.check_output(command, text=True)
