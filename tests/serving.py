"""Real servers on 127.0.0.1, for the tests and the benchmarks."""

import json
import socket
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.waiting import until

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "core.cli", "--no-browser", "--port"]
PROBED = [sys.executable, "-m", "tests.probed_server", "--no-browser", "--port"]
STREAMLIT_RUN = [
    *(sys.executable, "-m", "streamlit", "run", "app.py"),
    *("--server.headless=true", "--server.address=127.0.0.1", "--server.port"),
]


@dataclass
class Server:
    url: str
    process: psutil.Process
    log_file: Path

    @property
    def log(self):
        return self.log_file.read_text()

    @property
    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def probe(self, question):
        """Ask a server that was started with `PROBED`."""
        with urllib.request.urlopen(f"{self.url}/probe/{question}", timeout=60) as reply:
            return json.load(reply)

    @property
    def healthy(self):
        assert alive(self.process), self.log
        try:
            with urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5) as reply:
                return reply.status == 200
        except OSError:
            return False


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def running(command, **options):
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, **options)
        try:
            yield psutil.Process(process.pid), Path(log.name)
        finally:
            process.kill()
            process.wait()


@contextmanager
def serve(command=COMMAND, port=None, cwd=ROOT, **options):
    """With no `port`, a free one is added to the command."""
    if port is None:
        port = free_port()
        command = [*command, port]
    with running(command, cwd=cwd, **options) as (process, log):
        server = Server(f"http://127.0.0.1:{port}", process, log)
        until(lambda: server.healthy)
        yield server
