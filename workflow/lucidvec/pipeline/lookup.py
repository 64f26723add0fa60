"""Reading the config from a rule, by the dotted keys that the manual uses."""

import json
from collections.abc import Callable, Collection
from typing import Any

from pydantic_core import to_jsonable_python

from lucidvec.pipeline.config import Config


def as_argument(value: object) -> str:
    """A value as a step takes it: text as it is, and anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(to_jsonable_python(value), sort_keys=True)


class Lookup:
    """A key may hold wildcards, as in `dense.models.{base}`. A `*` stands for each entry, in order of name."""

    def __init__(self, config: Config) -> None:
        self._values = config.model_dump(mode="json")

    def value(self, key: str) -> Any:
        """What the config holds at a key."""
        before, star, after = key.partition(".*")
        if star:
            return [self.value(f"{before}.{name}{after}") for name in sorted(self.value(before))]
        found = self._values
        for part in key.split("."):
            found = found[part]
        return found

    def setting(self, key: str, without: Collection[str] = ()) -> Callable[[Any], str]:
        """A function of a job's wildcards that gives the config at a key, less the keys in `without`."""

        def kept(found: Any) -> Any:
            if isinstance(found, list):
                return list(map(kept, found))
            return {name: found[name] for name in found if name not in without} if isinstance(found, dict) else found

        return lambda wildcards: as_argument(kept(self.value(key.format(**wildcards))))

    def names_in(self, key: str) -> list[str]:
        """The names of a list's entries, in the order of `*`."""
        return sorted(self.value(key))
