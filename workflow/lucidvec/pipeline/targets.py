"""Taking the targets that a user names: any result's path, a stage, or a misspelling of one."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from lucidvec.errors import UserError
from lucidvec.io import ledger
from lucidvec.pipeline.results import CONTENTS, SINGLE_FOLDERS


def resolve_targets(workflow: Any, root: str, published: Iterable[str]) -> None:
    """Put each target in the form that a rule makes. `published` are the folders of embeddings and categories."""
    folders = [f"{root}/{place}" for place in published]
    # Snakemake empties a folder that is an output, so these rules declare only their first file.
    first_files = {f"{root}/{name}": f"{root}/{name}/{CONTENTS[name][0]}" for name in SINGLE_FOLDERS}
    files = [f"{root}/{name}/{file}" for name in SINGLE_FOLDERS for file in CONTENTS[name]]

    def resolve(target: str) -> list[str]:
        if target == "categories":  # its rule has wildcards, so cannot be a target itself
            return ["category_sets"]
        if workflow.is_rule(target):
            return [target]
        path = Path(os.path.relpath(target)).as_posix()
        if path in first_files:
            return [first_files[path]]
        if related := [folder for folder in folders if _overlap(path, folder)]:
            return related
        if any(rule.is_producer(path) for rule in workflow.rules):
            return [path]
        if os.path.exists(path) and not path.startswith(f"{root}/"):
            return [target]
        stages = [rule.name for rule in workflow.rules if not rule.wildcard_names]
        hint = _hint(path, [*stages, "categories", *folders, *files])
        raise UserError(f"this experiment makes no '{target}'. {hint}")

    settings = workflow.dag_settings
    settings.targets = frozenset(path for target in settings.targets for path in resolve(str(target)))


def lacks_a_file(folder: Path) -> bool:
    """Whether a file that lucidvec wrote in a folder has been deleted."""
    return folder.is_dir() and not all((folder / name).exists() for name in ledger.recorded_names(folder))


def _overlap(path: str, folder: str) -> bool:
    """Whether a path is a folder, lies in it or holds it."""
    return f"{path}/".startswith(f"{folder}/") or folder.startswith(f"{path}/")


def _hint(path: str, known: list[str]) -> str:
    """The known target that is spelt most like a path."""
    close = get_close_matches(path, known, n=1, cutoff=0.7)
    return f"Did you mean '{close[0]}'?" if close else "`--list-target-rules` shows the stages."
