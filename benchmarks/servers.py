"""Throwaway PostgreSQL, Redis and Darega servers on loopback, for benchmarks and tests."""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psycopg2

HOST = "127.0.0.1"
DAREGA = str(Path(sys.executable).with_name("darega"))


class NotInstalledError(Exception):
    pass


def wait_until(condition: Callable[[], Any], seconds: float = 90) -> Any:
    started = time.monotonic()
    while not (result := condition()):
        if (waited := time.monotonic() - started) > seconds:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(min(0.05 + waited / 50, 0.5))
    return result


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """A program with a port and a scratch folder, which can be stopped and started again."""

    stop_signal = signal.SIGTERM

    def __init__(self) -> None:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="darega-server-"))
        self.log = self.folder / "log"
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait(30)

    def processes(self, pattern: str = "") -> list[int]:
        """The ids of this server's processes whose command matches. Linux only."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if self.process and os.getsid(int(folder.name)) == self.process.pid:
                    command = (folder / "cmdline").read_text().replace("\0", " ").strip()
                    if command and re.search(pattern, command):
                        found.append(int(folder.name))
        return found

    def is_ready(self) -> bool:
        with socket.socket() as client:
            return client.connect_ex((HOST, self.port)) == 0

    def launch(self, command: list[str], **options: Any) -> None:
        with self.log.open("ab") as log:
            process = self.process = subprocess.Popen(
                command, stdout=log, stderr=log, cwd=self.folder, start_new_session=True, **options
            )
        wait_until(lambda: process.poll() is not None or self.is_ready())
        if process.poll() is not None:
            raise RuntimeError(f"{command[0]} ended:\n{self.log.read_text()}")


class Redis(Server):
    def __init__(self) -> None:
        if not shutil.which("redis-server"):
            raise NotInstalledError("Redis is not installed (no redis-server on PATH)")
        super().__init__()
        self.url = f"redis://{HOST}:{self.port}/0"

    def start(self) -> None:
        self.launch(["redis-server", "--bind", HOST, "--port", str(self.port), "--save", ""])


class PostgreSQL(Server):
    stop_signal = signal.SIGINT  # without waiting for clients

    def __init__(self, *, fsync: bool = True) -> None:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        if not initdb:
            raise NotInstalledError("PostgreSQL is not installed (no initdb)")
        super().__init__()
        self.programs = Path(initdb).resolve().parent
        self.fsync = fsync
        self.options: list[str] = []
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        options = "-D data -U darega -A trust -E UTF8 --no-locale --no-sync"
        subprocess.run(
            [initdb, *options.split()],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )

    def start(self) -> None:
        options = f"-D data -h {HOST} -p {self.port} -k {self.folder} -c fsync={self.fsync}"
        command = [str(self.programs / "postgres"), *options.split(), *self.options]
        self.launch(command, user=self.user)

    def is_ready(self) -> bool:
        try:
            psycopg2.connect(self._url("postgres")).close()
        except psycopg2.OperationalError:
            return False
        return True

    def new_database(self, name: str = "") -> str:
        name = name or f"darega_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def execute(self, statement: str) -> None:
        connection = psycopg2.connect(self._url("postgres"))
        connection.autocommit = True
        connection.cursor().execute(statement)
        connection.close()

    def _url(self, database: str) -> str:
        return f"postgres://darega@{HOST}:{self.port}/{database}"


class Site(Server):
    """`darega serve` with a home of its own."""

    def __init__(self, *, database_url: str = "", broker_url: str = "") -> None:
        super().__init__()
        self.url = f"http://{HOST}:{self.port}"
        self.serve_options: list[str] = []
        self.home = self.folder / "home"
        self.environment = os.environ | {
            "DAREGA_HOME": str(self.home),
            "DAREGA_PUBLIC_URL": self.url,
            "DAREGA_DATABASE_URL": database_url,
            "DAREGA_BROKER_URL": broker_url,
        }

    def start(self) -> None:
        command = [DAREGA, "serve", "--port", str(self.port), *self.serve_options]
        self.launch(command, env=self.environment)

    def run(self, *arguments: object) -> str:
        """What a `darega` command prints."""
        command = [DAREGA, *map(str, arguments)]
        result = subprocess.run(
            command, env=self.environment, capture_output=True, encoding="utf-8"
        )
        if result.returncode:
            raise RuntimeError(f"{command} failed:\n{result.stderr}")
        return result.stdout
