"""Saving a long fit's state now and then, so that a job that dies resumes."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say, track
from lucidvec.io.files import atomic

SECONDS_BETWEEN_SAVES = 300.0


@dataclass(frozen=True)
class Checkpoint:
    """With no path nothing is saved. `identity` stands for the settings and inputs that the state belongs to."""

    path: Path | None = None
    identity: str = ""

    def steps(self, count: int, state: Sequence[Array], label: str) -> Iterator[int]:
        """The steps still to take. `state` is restored in place, and must be updated in place."""
        saved = time.monotonic()
        for step in track(range(self._restore(state), count), label):
            yield step
            if self.path and time.monotonic() - saved >= SECONDS_BETWEEN_SAVES:
                with atomic(self.path) as draft, draft.open("wb") as stream:
                    np.savez(stream, *state, identity=self.identity, done=step + 1)
                saved = time.monotonic()

    def discard(self) -> None:
        if self.path:
            self.path.unlink(missing_ok=True)

    def _restore(self, state: Sequence[Array]) -> int:
        if not (self.path and self.path.exists()):
            return 0
        with np.load(self.path) as saved:
            if saved["identity"] != self.identity:
                return 0
            for number, array in enumerate(state):
                array[...] = saved[f"arr_{number}"]
            say(f"resuming after step {saved['done']}")
            return int(saved["done"])
