"""Finding the work that no experiment uses."""

import re
from collections.abc import Iterator
from pathlib import Path

from lucidvec.errors import UserError
from lucidvec.io.files import read_json
from lucidvec.plan.jobs import WORK


def unused_work() -> list[Path]:
    records = [*Path("results").glob("record/run.json"), *Path("results/experiments").glob("*/record/run.json")]
    if not records:
        raise UserError("no experiment has finished in this folder, so there is no telling what is unused.")
    used = {path for record in records for path in read_json(record)["work"]}
    return [
        path
        for path in _results(Path(WORK))
        if path.as_posix() not in used and not any(u.startswith(f"{path}/") for u in used)
    ]


def _results(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("*")):
        if re.fullmatch("[0-9a-f]{12}", path.name):
            yield path
        elif path.is_dir():
            yield from _results(path)
