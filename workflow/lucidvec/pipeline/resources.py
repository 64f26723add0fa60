"""What jobs ask of a scheduler. Memory, in MB, and time, in minutes, double with each retry."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

MB = 2**20


def growing(amount: int | Callable[[Any], int]) -> Callable[[Any, int], int]:
    """A resource that starts at an amount, or at a function of the job's wildcards."""
    return lambda wildcards, attempt: _doubled(amount(wildcards) if callable(amount) else amount, attempt)


def by_size(name: str, base_mb: int, per_mb: float) -> Callable[[Any, Any, int], int]:
    """Memory that starts at `base_mb`, plus `per_mb` for each MB of the job's input of this name."""
    return lambda wildcards, input, attempt: _doubled(base_mb + per_mb * _size_mb(Path(input[name])), attempt)


def _doubled(amount: float, attempt: int) -> int:
    return int(amount * 2 ** (attempt - 1))


def _size_mb(path: Path) -> float:
    """For an input that is still to be made this raises FileNotFoundError, and Snakemake asks again later."""
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files) / MB
