"""`darega serve`: the site and its job runners, started and stopped together."""

import fcntl
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import Annotated

import typer
from django.conf import settings
from django.db import connection

from annotation.config import home, startup
from annotation.selectors import links
from annotation.services.accounts import invite_first_manager
from nlp.training.extra import has_extra

app = typer.Typer(add_completion=False)

STOP_SECONDS = 10


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=1, max=65535)] = links.DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    processes: Annotated[int, typer.Option(min=1, help="Web processes.")] = 2,
    runner: Annotated[bool, typer.Option(help="Start a job runner too.")] = True,
    training_runner: Annotated[
        bool, typer.Option(help="With it, a training runner, if the extra train is installed.")
    ] = True,
) -> None:
    """Run the site and its job runners. Ctrl-C stops them all."""
    try:
        listener = socket.create_server((host, port), backlog=2048)
    except OSError as error:
        sys.exit(f"Error: cannot listen on {host}:{port} ({error.strerror}). Try another --port.")
    _note_address(f"http://127.0.0.1:{port}")
    print(f"Darega is at {links.site_url()}/", flush=True)
    if token := invite_first_manager():
        print(f"Create the first manager: {links.link_to('invitation', token)}", flush=True)
    connection.close()

    commands = [["web", str(listener.fileno())]] * processes
    if runner:
        commands.append(["runner"])
    if runner and training_runner and has_extra():
        commands.append(["runner", "--queue", "training"])
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _keep_running(commands, listener.fileno())


def _note_address(address: str) -> None:
    """Note the address for links, and hold its file's lock for as long as this process lives."""
    noted = links.local_address_file()
    descriptor = home.private_opener(str(noted), os.O_RDWR | os.O_CREAT)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        if not settings.PUBLIC_URL:  # with it, links name no port, and several may serve
            sys.exit(
                f"Error: this data folder is being served already, at {noted.read_text()}/. "
                "Use that site, stop it first, or give this one another DAREGA_HOME."
            )
    else:
        if noted.read_text() != address:  # a full disk must not keep the site from starting again
            noted.write_text(address)


def _keep_running(commands: list[list[str]], listener: int) -> None:
    """Start the commands, and start again any that ends."""
    children: dict[int, subprocess.Popen[bytes]] = {}
    try:
        while True:
            for number, command in enumerate(commands):
                if number not in children or children[number].poll() is not None:
                    children[number] = _start(command, listener)
            time.sleep(1)
    finally:
        _stop(children)


def _start(command: list[str], listener: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "annotation.cli", *command],
        stdin=subprocess.PIPE,
        pass_fds=[listener],
        cwd=settings.HOME,  # where no stray tasks.py can hide our package
        env=os.environ | {"DAREGA_HOME": str(settings.HOME), startup.SERVED: "1"},
    )


def _stop(children: dict[int, subprocess.Popen[bytes]]) -> None:
    for child in children.values():
        child.terminate()
    for child in children.values():
        try:
            child.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
