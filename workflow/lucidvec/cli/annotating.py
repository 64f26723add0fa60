"""The command that finds an ontology's terms in running text."""

import typer

app = typer.Typer()
