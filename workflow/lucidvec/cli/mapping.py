"""The command that maps phrases to an ontology's terms."""

from pathlib import Path
from typing import Annotated

import typer

from lucidvec.cli.options import Assignments, Force, Phrases, Set, Threads, Top, table_output, use_threads
from lucidvec.settings import Layout

app = typer.Typer()


@app.command("map")
def map_(
    phrases: Phrases,
    ontology: Annotated[Path, typer.Option(help="HPO or another ontology: OBO, JSON, OWL, MeSH or a table.")],
    vectors: Annotated[Path, typer.Option(help="Dense word vectors.")],
    column: Annotated[str | None, typer.Option(help="The header or number of the column of phrases.")] = None,
    top: Top = 5,
    branch: Annotated[str | None, typer.Option(help="Keep to the terms under this id, such as HP:0000118.")] = None,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="Below this confidence a phrase has no match.")] = 0.25,
    out: Annotated[Path | None, typer.Option(help="Write .xlsx, .csv, .tsv or .json, and print nothing.")] = None,
    set_: Set = None,
    threads: Threads = None,
    force: Force = False,
) -> None:
    """Rank an ontology's terms for each phrase. The first use of an ontology builds its index, and caches it."""
    threads = use_threads(threads)
    from lucidvec.io.tables import read_phrases, write_table
    from lucidvec.mapping.table import map_table

    layout = Assignments(set_, Layout)(Layout, columns=[column] if column else None)
    with table_output(out, [phrases, ontology, vectors], force) as draft:
        table = read_phrases(phrases, layout)
        write_table(*map_table(table, ontology, vectors, top, branch, threshold, threads), draft)
