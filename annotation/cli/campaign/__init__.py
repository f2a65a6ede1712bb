"""`darega campaign`"""

import typer

from annotation.cli.campaign import corpus, lifecycle, marketplaces, ranking, simulation, texts

app = typer.Typer(
    help="Run campaigns without the site.", no_args_is_help=True, add_completion=False
)
for module in (lifecycle, texts, corpus, marketplaces, ranking, simulation):
    app.add_typer(module.app)
