"""Runs the stories of clients/csharp/Tests, and gives them the servers and folders that they ask for."""

import re
import select
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from harness import MINDS, PATIENCE


class Player:
    """One process, which plays story after story. A story that fails ends it, and the next starts another."""

    def __init__(self, *command, env=None):
        self.command, self.env, self.process = command, env, None

    def play(self, story, place, stage):
        self.process = process = self.process or subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=self.env
        )
        watchdog, line = threading.Timer(2 * PATIENCE, process.kill), ""
        watchdog.start()
        try:
            print(story, place, file=process.stdin, flush=True)
            while (line := process.stdout.readline().strip()) not in ("", "passed"):
                request, *arguments = line.split()
                print(getattr(stage, request.replace("-", "_"))(*arguments), file=process.stdin, flush=True)
        finally:
            watchdog.cancel()
            if line != "passed":
                process.kill()
                self.close()
        assert line == "passed"

    def close(self):
        """Gives the exit status."""
        process, self.process = self.process, None
        if not process:
            return 0
        try:
            process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
        return process.returncode


class Stage:
    """Does what a story asks for. Each method's result is the reply."""

    def __init__(self, serve, conform, certificate, programs, scratch):
        self.start_server, self.start_conform, self.programs = serve, conform, programs
        self.authority_file, self.certificate, self.key = certificate
        self.minds, self.server, self.relayed = scratch / "minds", None, b""

    def folder(self):
        return shutil.copytree(MINDS, self.minds, dirs_exist_ok=True)

    def fixture(self, name):
        return Path(__file__).parent / "fixtures" / name

    def serve(self, *flags, store=True):
        self.server = self.start_server(*flags, store=store)
        return self.server.websocket_url

    def serve_without_store(self):
        return self.serve(store=False)

    def serve_tls(self):
        return self.serve("--tls-cert", self.certificate, "--tls-key", self.key)

    def authority(self):
        return self.authority_file

    def serve_behind_relay(self):
        """The relay takes one connection, and keeps what the client sends."""
        self.serve()
        listener, server = socket.create_server(("127.0.0.1", 0)), ("127.0.0.1", self.server.port)

        def relay():
            with suppress(OSError), listener, listener.accept()[0] as near, socket.create_connection(server) as far:
                while data := (source := select.select([near, far], [], [])[0][0]).recv(65536):
                    self.relayed += data if source is near else b""
                    (far if source is near else near).sendall(data)

        threading.Thread(target=relay, daemon=True).start()
        return f"ws://127.0.0.1:{listener.getsockname()[1]}"

    def header(self, name):
        return re.search(rf"(?im)^{name}: (\S+)", self.relayed.decode("latin-1"))[1]

    def mind(self, name, *source):
        """Adds a program to the last server, or else to the folder."""
        ((self.server or self).minds / f"{name}.asl").write_text(" ".join(source))
        if not self.server:
            return self.minds
        self.server.restart()
        return self.server.websocket_url

    def replay(self, name):
        command = [self.programs["mindwire"], "replay", self.minds / name]
        return subprocess.run(command, timeout=PATIENCE).returncode

    def kill(self):
        self.server.kill()

    def stop(self):
        self.server.stop()

    def start(self):
        self.server.start()

    def freeze(self):
        self.server.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.server.process.send_signal(signal.SIGCONT)

    def conform(self, *flags):
        self.judge = self.start_conform(*flags)
        return self.judge.websocket_url

    def verdict(self):
        status, report = self.judge.verdict()
        print(report)
        return "kept" if status == 0 and "ran to its end" in report else "broken"
