"""Commands that run and tend the workflow in the current folder."""

import shutil
import sys
from pathlib import Path

import typer

from lucidvec.errors import UserError
from lucidvec.io.home import HOME

app = typer.Typer()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run() -> None:
    """Run the workflow here, on all cores; a config.yaml here overrides the defaults.

    Other arguments go to Snakemake. `--preset NAME` adds workstation, paper-sparse or paper-phenotypes,
    and `--profile` also takes slurm or cluster.
    """
    from lucidvec.pipeline.launch import launch

    launch(sys.argv[sys.argv.index("run") + 1 :])


@app.command()
def init() -> None:
    """Write a commented config.yaml to edit."""
    if Path("config.yaml").exists():
        raise UserError("config.yaml exists already. Move it away to start again from the defaults.")
    shutil.copyfile(HOME / "config.yaml", "config.yaml")
    print("Wrote config.yaml. Edit it, then run `lucidvec run`.")


@app.command()
def prune(delete: bool = typer.Option(False, "--delete", help="Delete it; by default it is only listed.")) -> None:
    """List the work that no finished experiment here uses: that of earlier settings, and of unfinished runs."""
    from lucidvec.pipeline.prune import unused_work

    for path in unused_work():
        print(path)
        if delete:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
