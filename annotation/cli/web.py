"""`darega web`: one web process. `darega serve` starts these, and gives them its socket."""

import signal
import socket

import typer

from annotation.config import server

app = typer.Typer(add_completion=False)


@app.command()
def web(descriptor: int) -> None:
    """Serve the site on an inherited socket."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # lets running requests finish
    server.serve(socket.socket(fileno=descriptor))
