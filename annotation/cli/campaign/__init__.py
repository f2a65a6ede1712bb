"""`darega campaign`: the commands that run a campaign without the site."""

import typer

from annotation.cli.campaign import (
    corpus,
    lifecycle,
    marketplaces,
    pruning,
    settings,
    simulation,
    suggestions,
    texts,
)

app = typer.Typer(
    help="Run campaigns without the site.", no_args_is_help=True, add_completion=False
)
for module in (lifecycle, settings, texts, pruning, corpus, marketplaces, suggestions, simulation):
    app.add_typer(module.app)
