"""Holding Snakemake to the rule of ownership. It deletes a job's output before the job starts, whoever wrote it."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lucidvec.errors import UserError
from lucidvec.io import ownership
from lucidvec.pipeline.paths import WORK
from lucidvec.pipeline.results import CONTENTS, SINGLE_FOLDERS

BACKUPS = Path(".snakemake/backups")  # where Snakemake copies an `update` output while its job runs


def claim_outputs(jobs: Iterable[Any], root: str, inputs: list[Path], force: bool) -> None:
    """Refuse the run if any of its jobs would cost the user a file. With `force`, delete the files in the way."""
    given_up: list[Path] = []
    for output in (Path(output) for job in jobs if not job.is_norun for output in job.output):
        if output.is_relative_to(WORK):
            _check_work(output, force)
        elif output.is_relative_to(root) and (kind := output.relative_to(root).parts[0]) in CONTENTS:
            folder = Path(root, kind) if kind in SINGLE_FOLDERS else output
            given_up += ownership.claim(folder, CONTENTS[kind], inputs, force)
            if folder.exists():  # a killed job's backup would stop Snakemake from making the next
                shutil.rmtree(BACKUPS / folder, ignore_errors=True)
    for file in given_up:
        file.unlink(missing_ok=True)


def _check_work(output: Path, force: bool) -> None:
    """A folder of work is emptied whole, if its job is made to run again."""
    for file in [] if force or not output.is_dir() else ownership.foreign_files(output):
        raise UserError(f"{file} was not written by lucidvec, and its folder is to be made again. Move it away.")
