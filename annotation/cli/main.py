"""The `darega` command. A subcommand's module loads only when it is called, to start at once."""

import atexit
import gc
import sys
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated, NamedTuple

import typer

from nlp.problems import InputError
from nlp.processes import collect_garbage_seldom
from nlp.versions import VERSION


class Command(NamedTuple):
    module: str  # in this package, with a Typer `app`
    summary: str  # empty for one that only Darega itself calls
    needs_database: bool = False
    migrates: bool = True


COMMANDS = {
    "serve": Command("serve", "Run the site and its job runner.", needs_database=True),
    "web": Command("web", "", needs_database=True, migrates=False),
    "runner": Command("runner", "Run a job runner alone.", needs_database=True),
    "campaign": Command("campaign", "Create, fill, open and export.", needs_database=True),
    "user": Command("user", "Accounts, passwords and API tokens.", needs_database=True),
    "check": Command("check", "Say what is wrong.", needs_database=True, migrates=False),
    "backup": Command("backup", "Save all data in a file.", needs_database=True, migrates=False),
    "restore": Command("restore", "Load a backup.", needs_database=True, migrates=False),
    "questions": Command("questions", "Print the questions that files would give."),
    "aggregate": Command("aggregate", "Decide questions from a file of votes."),
    "replay": Command("replay", "Buy a file's votes as an adaptive campaign would."),
    "train": Command("train", "Train a resolver on a release or an expert corpus."),
    "predict": Command("predict", "Print the arguments that a resolver finds."),
    "evaluate": Command("evaluate", "Score a resolver or any system on a corpus or a release."),
    "export-model": Command("export_model", "Copy a resolver to ONNX, to run without PyTorch."),
    "roles": Command("roles", "Train and use models of semantic roles."),
    "analyser": Command("analyser", "Train the built-in analyser."),
}

app = typer.Typer(no_args_is_help=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"Darega {VERSION}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version."),
    ] = False,
) -> None:
    """Collect omitted subjects from crowd workers."""


def _register(name: str, command: Command) -> None:
    @app.command(
        name,
        help=command.summary,
        hidden=not command.summary,
        add_help_option=False,
        context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    )
    def run(context: typer.Context) -> None:
        if command.needs_database and sys.platform == "win32":
            sys.exit(f"Error: `darega {name}` needs Linux or macOS. On Windows, run it in WSL.")
        if not command.needs_database:
            atexit.register(gc.freeze)  # nothing is left open, so Python need not search for cycles
        database = command.needs_database and import_module("annotation.cli.database")
        with database.opened(migrate=command.migrates) if database else nullcontext():
            module = import_module(f"annotation.cli.{command.module}")
            module.app(args=context.args, prog_name=f"darega {name}")


for _name, _command in COMMANDS.items():
    _register(_name, _command)


def main() -> None:
    collect_garbage_seldom()
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
