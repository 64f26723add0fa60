"""The command that ranks diseases for patients."""

import typer

app = typer.Typer()
