"""The `sparse` section. Each method's own settings stand in its module."""

from itertools import product
from math import prod
from typing import Any

from pydantic import ConfigDict, Field, field_validator

from lucidvec.settings import Name, Settings

WORDS = 20_000  # as in paper 1, section 4.2
MAX_GRID_POINTS = 1000


class MethodEntry(Settings):
    """One entry of `sparse.methods`. Any other key is a setting of the method."""

    model_config = ConfigDict(extra="allow")

    method: str | None = Field(None, description="The method; by default the entry's name.")
    bases: list[Name] | None = Field(None, description="Dense models to fit it on; by default those of the section.")
    grid: dict[str, list[Any]] = Field({}, description="Values to try for settings; `selection` chooses among them.")
    gpu: bool | None = Field(None, description="Whether its jobs ask for a GPU; by default only SPINE's do.")
    batched: bool = Field(False, description="Fit SPINE's whole grid in one job, which is far quicker on a GPU.")

    @field_validator("grid")
    @classmethod
    def _within_limit(cls, grid: dict[str, list[Any]]) -> dict[str, list[Any]]:
        """Refuse a grid of too many points, before any is listed."""
        count = prod(map(len, grid.values()))
        if count > MAX_GRID_POINTS:
            raise ValueError(f"{count:,} points are past the limit of {MAX_GRID_POINTS:,}. Try fewer values.")
        return grid

    def points(self) -> list[dict[str, Any]]:
        """Every combination of the grid's values. An empty grid has one point, which sets nothing.

        >>> MethodEntry(grid={"psl": [0.2, 0.3], "noise": [0.2]}).points()
        [{'noise': 0.2, 'psl': 0.2}, {'noise': 0.2, 'psl': 0.3}]
        """
        keys = sorted(self.grid)
        combinations = product(*(self.grid[key] for key in keys))
        return [dict(zip(keys, values, strict=True)) for values in combinations]


class Probing(Settings):
    """How a grid point is chosen: by the coherence task, among the fits that keep the base's similarity."""

    probes: int = Field(100, ge=1, description="Probe words to draw from the category sets, labels unused.")
    probe_words: list[str] = Field([], description="Your own probe words, in place of drawn ones.")
    top_dimensions: int = Field(2, ge=1, description="Strongest dimensions taken of each probe.")
    top_words: int = Field(10, ge=2, description="Top words compared in each of them.")
    min_fidelity: float = Field(0.9, ge=0, le=1, description="Fits under this are passed over; 0 is paper 1's rule.")


class SparseSection(Settings):
    """Which sparse methods are fitted on which dense models."""

    methods: dict[Name, MethodEntry] = Field({}, description="The sparse methods, by name.")
    bases: list[Name] | None = Field(None, description="Dense models to fit on; by default all.")
    words: int = Field(WORDS, ge=2, description="Most frequent words that are fitted, and scored for interpretability.")
    dims: int | None = Field(None, ge=2, description="Sparse dimensions of every method that does not give its own.")
    selection: Probing = Field(Probing(), description="How a grid point is chosen.")
    refits: int = Field(0, ge=0, description="Fits of the chosen point with other seeds, to measure stability.")
