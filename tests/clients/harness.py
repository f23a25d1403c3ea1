"""Real programs for the clients' tests: a mind server that can be killed and restarted, and `mindwire conform`."""

import json
import os
import re
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MINDS = Path(__file__).parent / "minds"
PATIENCE = 60
# What porter.asl says during the goal `tour`.
TOUR = ["walked", "failed(locked)", "gave_up", "found(brass)"]


def find_programs():
    """The three programs by name: those in the folder $MINDWIRE_PROGRAMS, or else built from this checkout."""
    if folder := os.environ.get("MINDWIRE_PROGRAMS"):
        return {name: str(Path(folder).resolve() / name) for name in ["mindwire", "mind-server", "sim-world"]}
    command = ["cargo", "build", "--locked", "--bins", "--message-format=json-render-diagnostics"]
    built = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    paths = [json.loads(line).get("executable") for line in built.stdout.splitlines()]
    return {Path(path).name: path for path in paths if path}


def until(condition, what="the condition"):
    """Waits for something that another process brings about, and gives it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


class Listener:
    """A program that prints the address on which it listens."""

    def listen(self, command, **options):
        # Unbuffered, so that reading the first line leaves the rest for `communicate`.
        self.process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, bufsize=0, **options)
        printed = select.select([self.process.stdout], [], [], PATIENCE)[0]
        line = self.process.stdout.readline().decode() if printed else ""
        found = re.search(r"(https?)://(127\.0\.0\.1:(\d+))", line)
        if not found:
            self.kill()
            raise AssertionError(f"{command[0]} printed {line!r}")
        self.url, self.address, self.port = found[0], found[2], int(found[3])
        self.websocket_url = f"{found[1].replace('http', 'ws')}://{self.address}/v1/attach"

    def kill(self):
        """SIGKILL: the program gets no chance to write anything."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class MindServer(Listener):
    """A mind-server on a free loopback port. `minds` is its own copy of the programs, which a test may edit."""

    def __init__(self, program, folder, flags=(), minds=MINDS, store=True):
        self.program, self.flags = program, list(flags)
        self.minds = Path(shutil.copytree(minds, folder / "minds"))
        self.store = folder / "mindwire.db" if store else "none"
        self.address = "127.0.0.1:0"
        self.start()

    def start(self):
        """Starts it, after `kill` or `stop` on the same port and store."""
        command = [self.program, "--minds", self.minds, "--listen", self.address, *self.flags]
        self.listen(command, env={**os.environ, "MINDWIRE_STORE": str(self.store)})

    def stop(self):
        """SIGTERM: an orderly shutdown."""
        self.process.send_signal(signal.SIGTERM)
        self.process.communicate(timeout=PATIENCE)

    def restart(self):
        self.kill()
        self.start()


class Conform(Listener):
    """`mindwire conform`, waiting for a body at `url` or `websocket_url`."""

    def __init__(self, program, flags=()):
        self.listen([program, "conform", "--listen", "127.0.0.1:0", *flags])

    def is_done(self):
        return self.process.poll() is not None

    def verdict(self):
        """Waits for the end, and gives the exit status and the report."""
        report, _ = self.process.communicate(timeout=PATIENCE)
        return self.process.returncode, report.decode()


def make_certificate(folder):
    """Gives the PEM files of a new authority, and of a certificate and key that it signed for loopback."""
    authority, authority_key = folder / "ca.pem", folder / "ca.key"
    certificate, key = folder / "server.pem", folder / "server.key"
    request = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    signed = ["-CA", authority, "-CAkey", authority_key, "-addext", "basicConstraints=CA:FALSE"]
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"]
    for arguments in [
        ["-subj", "/CN=Test authority", "-out", authority, "-keyout", authority_key],
        [*signed, *names, "-out", certificate, "-keyout", key],
    ]:
        subprocess.run([*request, *arguments], check=True, capture_output=True)
    return authority, certificate, key
