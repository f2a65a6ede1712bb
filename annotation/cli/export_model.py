"""`darega export-model`: a copy of a trained resolver that runs without PyTorch."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nlp.training.extra import require_extra

app = typer.Typer(add_completion=False)


@app.command()
def export_model(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="The folder that darega train wrote.")
    ],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder for the copy.")],
) -> None:
    """Export a resolver to ONNX with 8-bit weights, for darega predict in the base install."""
    require_extra()
    from nlp.resolver.exporting import export  # torch takes seconds to load

    export(model, out)
    megabytes = sum(file.stat().st_size for file in out.iterdir()) / 1e6
    print(f"Wrote {megabytes:.0f} MB. darega evaluate scores the rounded weights.", file=sys.stderr)
    print(out)
