"""Where work lies. A job's output is `RULE/WILDCARDS.../VERSION` under one of these folders."""

import re
from collections.abc import Iterator
from pathlib import Path

WORK = "results/work"
DOWNLOADS = "resources/downloads"
STATE = Path(".snakemake/lucidvec")  # what lucidvec remembers between runs; deleting it costs only time
VERSION = "[0-9a-f]{12}"


def finished_work(folder: Path = Path(WORK)) -> Iterator[Path]:
    """The output of every job that has finished here, whatever its settings were."""
    for path in sorted(folder.glob("[!.]*")):
        if path.is_symlink():
            continue
        if re.fullmatch(VERSION, path.name):
            yield path
        elif path.is_dir():
            yield from finished_work(path)
