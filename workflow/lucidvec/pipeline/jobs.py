"""Finding a job's output from its rule and wildcards.

A path ends in the job's *version*: a fingerprint of the rule's `input` and `params`, as the rule itself states them.
So results of different settings never overwrite each other, and all that is the same is computed once.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.io import ancient, apply_wildcards
from snakemake.iocontainers import Wildcards

from lucidvec.io.files import fingerprint
from lucidvec.pipeline.digests import Digests
from lucidvec.pipeline.paths import VERSION, finished_work

Function = Callable[[Any], Any]  # of a job's wildcards


@dataclass
class Job:
    wildcards: dict[str, str]
    path: str  # of its first output


class Jobs:
    """The jobs that have been asked for so far, and the user's files that they read."""

    def __init__(self, workflow: Any, digests: Digests) -> None:
        self._workflow, self._digests = workflow, digests
        self._finished = {path.name: path.as_posix() for path in finished_work()}
        self._paths: dict[tuple[str, ...], str] = {}  # by rule and wildcards
        self.by_version: dict[str, Job] = {}
        self.user_files: dict[str, str] = {}  # each one's checksum

    def output_of(self, rule: str, **wildcards: object) -> str:
        """The output of one job of a rule."""
        values = {name: str(value) for name, value in sorted(wildcards.items())}
        key = (rule, *values.values())
        if key not in self._paths:
            self._paths[key] = self._plan(self._workflow.get_rule(rule), values).path
        return self._paths[key]

    def made_by(self, rule: str, **given: object) -> Function:
        """An input function for the output of another rule, whose wildcards are this job's unless they are given.

        A given wildcard is a value or a function of this job's wildcards. A list of values gives a list of outputs.
        """

        def outputs(wildcards: Any) -> str | list[str]:
            names = sorted(self._workflow.get_rule(rule).wildcard_names - {"version"})
            values = [_resolve(given[name], wildcards) if name in given else wildcards[name] for name in names]
            choices = [value if isinstance(value, list | range) else [value] for value in values]
            paths = [self.output_of(rule, **dict(zip(names, choice, strict=True))) for choice in product(*choices)]
            return paths if any(isinstance(value, list | range) for value in values) else paths[0]

        return outputs

    def user_file(self, path: str) -> str:
        """A user's file or folder as an input. Its content goes into versions, so its date does not count."""
        if path not in self.user_files:
            self.user_files[path] = self._digests.of(path)
        flagged: str = ancient(path)
        return flagged

    def plan_all(self) -> None:
        """Plan all that the rules without wildcards need, and have Snakemake ask about jobs as they were planned."""
        for rule in self._workflow.rules:
            if not rule.wildcard_names:
                _evaluate([rule.input, rule.params], Wildcards())
            elif "version" in rule.wildcard_names:
                rule.apply_input_function = self._as_planned(rule.apply_input_function)

    def _plan(self, rule: Any, wildcards: dict[str, str]) -> Job:
        job = Wildcards(fromdict=wildcards)
        inputs = {name: list(map(self._identity, _flat(_evaluate(item, job)))) for name, item in rule.input.items()}
        params = {name: _evaluate(item, job) for name, item in rule.params.items()}
        version = fingerprint([rule.name, inputs, params])
        if version not in self.by_version:
            # Names are no part of a version, so work that was finished under another name is found and kept.
            path = self._finished.get(version) or apply_wildcards(rule.output[0], wildcards | {"version": version})
            self.by_version[version] = Job(wildcards, str(path))
        return self.by_version[version]

    def _identity(self, path: str) -> str:
        """What an input adds to a version: a user's file by its path and content, and a job's output by its version."""
        if path in self.user_files:
            return f"{path} {self.user_files[path]}"
        return str(re.findall(f"/({VERSION})(?=/|$)", path)[-1])

    def _as_planned(self, apply: Callable[..., Any]) -> Callable[..., Any]:
        """Give a rule's functions the names of today's config, which differ from a path's after a renaming."""

        def apply_as_planned(function: Function, wildcards: Mapping[str, str], **options: Any) -> Any:
            version = wildcards["version"]
            if version not in self.by_version:
                raise WorkflowError(
                    f"no job of this experiment has the version {version}. If a run is under way, its config, "
                    "an input or lucidvec's code has changed since it began: start it again."
                )
            return apply(function, self.by_version[version].wildcards | {"version": version}, **options)

        return apply_as_planned


def _resolve(value: object, wildcards: Any) -> Any:
    return value(wildcards) if callable(value) else value


def _evaluate(item: Any, wildcards: Any) -> Any:
    """An entry of a rule's `input` or `params` for one job, as Snakemake will see it."""
    if isinstance(item, str):
        return apply_wildcards(item, dict(wildcards.items()))
    if isinstance(item, list):
        return [_evaluate(part, wildcards) for part in item]
    return _resolve(item, wildcards)


def _flat(paths: Any) -> Iterator[str]:
    if isinstance(paths, str):
        yield str(paths)
    else:
        for part in paths:
            yield from _flat(part)
