"""The command that compares two finished runs."""

from pathlib import Path
from typing import Annotated

import typer

from lucidvec.cli.options import Force, table_output

app = typer.Typer()
RunPlace = Annotated[Path, typer.Argument(help="A run's folder, its results or its report; or an experiment's name.")]


@app.command()
def compare(
    before: RunPlace,
    after: RunPlace,
    out: Annotated[
        Path | None, typer.Option(help="Also write every score of both: .tsv, .csv, .xlsx or .json.")
    ] = None,
    force: Force = False,
) -> None:
    """Compare two finished runs: what changed in the settings, and which scores moved beyond their intervals."""
    from lucidvec.io.tables import write_table
    from lucidvec.report.comparison import FinishedRun, comparison_table, describe_comparison, matched_scores

    first, second = FinishedRun.read(before), FinishedRun.read(after)
    scores = matched_scores(first, second)
    with table_output(out, [*first.files, *second.files], force) as draft:
        if draft:
            write_table(*comparison_table(scores), draft)
    print("\n".join(describe_comparison(first, second, scores)))
