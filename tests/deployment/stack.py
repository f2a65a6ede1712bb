"""The Compose file's own commands and settings, run as processes on loopback, without Docker."""

import os
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest
import yaml

from benchmarks.servers import DAREGA, HOST, PostgreSQL, Server, free_port

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "p@ss/w:rd#?"


def compose_config(**variables):
    if not shutil.which("docker-compose"):
        pytest.skip("Docker Compose is not installed (no docker-compose on PATH)")
    environment = {"PATH": os.environ["PATH"], **variables}
    with NamedTemporaryFile() as empty:  # in place of the developer's own .env
        command = ["docker-compose", "--env-file", empty.name, "config"]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def words(command):
    return shlex.split(command) if isinstance(command, str) else command


class Service(Server):
    command, environment = (), None

    def start(self):
        self.launch(self.command, env=self.environment)


class Runner(Service):
    def is_ready(self):
        return True


class Stack(ExitStack):
    """Only addresses, ports, folders and one wait differ from the file's."""

    def __init__(self):
        super().__init__()
        if not shutil.which("caddy"):
            pytest.skip("Caddy is not installed (no caddy on PATH)")
        self.servers = {"proxy": Service(), "web": Service(), "redis": Service()}
        self.servers |= {
            "runner": Runner(),
            "trainer": Runner(),
            "database": PostgreSQL(fsync=False),
        }
        ports = {name: server.port for name, server in self.servers.items()}
        self.url = f"https://localhost:{ports['proxy']}"
        self.local = {
            "database:5432": f"{HOST}:{ports['database']}",
            "redis:6379": f"{HOST}:{ports['redis']}",
            "web:8000": f"{HOST}:{ports['web']}",
            "0.0.0.0": HOST,
            "lb_try_duration 20s": "lb_try_duration 0s",
            f"{HOST}:8000": f"{HOST}:{ports['web']}",
            f"{HOST}:2020": f"{HOST}:{free_port()}",
        }
        self.ports = {"8000": ports["web"], "5432": ports["database"], "6379": ports["redis"]}
        domain = self.url.removeprefix("https://")
        config = compose_config(
            DAREGA_DOMAIN=domain, DAREGA_DATABASE_PASSWORD=PASSWORD, DAREGA_WEB_PROCESSES="2"
        )
        assert not config.returncode, config.stderr
        self.services = yaml.safe_load(config.stdout)["services"]
        self.home = self.servers["web"].folder / "home"
        self.certificate = self.servers["proxy"].folder / "caddy/pki/authorities/local/root.crt"

    def start_databases(self):
        self._start_database()
        self._start("redis", "--bind", HOST, "--port", str(self.ports["6379"]))

    def start_darega(self):
        for name in ("web", "runner", "trainer"):
            self._start(name)
        self._start_proxy()

    def run(self, service, command, **options):
        """As `docker compose exec` would."""
        return subprocess.run(
            self._localised(command), env=self._environment(service), capture_output=True, **options
        )

    def is_healthy(self, service):
        _, *command = self.services[service]["healthcheck"]["test"]
        return not self.run(service, command).returncode

    def logs(self):
        return "".join(server.log.read_text() for server in self.servers.values())

    def _start(self, name, *more):
        server = self.servers[name]
        server.command = [*self._localised(self.services[name]["command"]), *more]
        server.environment = self._environment(name)
        self.enter_context(server)

    def _start_database(self):
        """What the image's entry point does: a database of the user's name, behind a password."""
        service, server = self.services["database"], self.servers["database"]
        user, password = (service["environment"][f"POSTGRES_{n}"] for n in ("USER", "PASSWORD"))
        _, *server.options = words(service["command"])
        rules = f"host {user} all {HOST}/32 scram-sha-256\nhost postgres all {HOST}/32 trust\n"
        (server.folder / "data/pg_hba.conf").write_text(rules)
        self.enter_context(server).new_database(user)
        server.execute(f"ALTER USER {user} PASSWORD '{password}'")

    def _start_proxy(self):
        """For localhost, Caddy signs a certificate itself and asks nobody outside."""
        proxy = self.servers["proxy"]
        local = f"{{\n\thttp_port {free_port()}\n\tdefault_bind {HOST}\n"
        text = self._local((ROOT / "Caddyfile").read_text()).replace("{\n", local, 1)
        (proxy.folder / "Caddyfile").write_text(text)
        proxy.command = ["caddy", "run", "--config", "Caddyfile"]
        folders = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(proxy.folder))
        proxy.environment = self._environment("proxy") | folders
        self.enter_context(proxy)

    def _environment(self, service):
        given = self.services[service].get("environment", {})
        kept = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
        path = f"{Path(DAREGA).parent}{os.pathsep}{os.environ['PATH']}"
        image = {"PATH": path, "DAREGA_HOME": str(self.home), "LANG": "C.UTF-8"}
        return kept | image | {name: self._local(value) for name, value in given.items()}

    def _localised(self, command):
        return [str(self.ports.get(word, self._local(word))) for word in words(command)]

    def _local(self, text):
        for name, address in self.local.items():
            text = text.replace(name, address)
        return text
