"""Using exactly the threads that a job is granted."""

import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def available() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit(threads: int) -> None:
    """Hold the numeric libraries to this many threads, whether or not they are loaded yet."""
    os.environ.update(dict.fromkeys(VARIABLES, str(threads)))
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(threads)


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    """Map over work that releases the interpreter lock."""
    return list(map(work, items) if threads == 1 else _pool(threads).map(work, items))


def in_blas_threads(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    """The same for work that multiplies matrices: each item then keeps to one thread."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return in_threads(work, items, threads)
