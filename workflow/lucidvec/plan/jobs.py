"""A job's output lies at a path that ends in its key: a fingerprint of its settings and its inputs' paths.

So results with different settings never overwrite each other, and experiments share exactly what they have in common.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from lucidvec.checksums import code_checksum
from lucidvec.io.files import fingerprint

WORK, DOWNLOADS = "results/work", "resources/downloads"
Inputs = Mapping[str, str | Sequence[str]]


@dataclass
class Job:
    inputs: Inputs
    arguments: str  # as JSON
    modules: tuple[str, ...]  # those that its step imports by name


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self.paths: list[str] = []
        self.stamps: dict[str, str] = {}  # of the user's folders, whose files Snakemake does not watch

    def add(
        self, folder: str, inputs: Inputs, modules: Sequence[str] = (), salt: object = None, **arguments: Any
    ) -> str:
        """Returns the output's path. `salt` is whatever else must tell two results apart."""
        job = Job(inputs, json.dumps(to_jsonable_python(arguments), sort_keys=True), tuple(modules))
        paths = [path for value in inputs.values() for path in ([value] if isinstance(value, str) else value)]
        key = fingerprint([folder, inputs, job.arguments, salt, [self.stamps.get(path) for path in paths]])
        path = f"{folder if folder.startswith(DOWNLOADS) else f'{WORK}/{folder}'}/{key}"
        if key not in self._jobs:
            self._jobs[key] = job
            self.paths.append(path)
        return path

    def name(self, key: str, inputs: Inputs, **arguments: Any) -> None:
        """A job whose output has a fixed path, as the experiment's own results do."""
        self._jobs[key] = Job(inputs, json.dumps(to_jsonable_python(arguments)), ())

    def job(self, key: str) -> Job:
        return self._jobs[key]

    # What rules call.

    def inputs(self, wildcards: Any) -> Inputs:
        return self._jobs[wildcards.key].inputs

    def settings(self, wildcards: Any) -> str:
        return self._jobs[wildcards.key].arguments

    def code(self, module: str) -> Callable[[Any], str]:
        def checksum(wildcards: Any) -> str:
            job = self._jobs.get(wildcards.get("key"))
            return code_checksum(module, *(job.modules if job else ()))

        return checksum
