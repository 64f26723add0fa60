"""Using exactly the threads that a job is granted."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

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


_adopted: list[Callable[[Any], Any]] = []  # in a worker: its work, which is too large to send with each item


def _adopt(work: Callable[[Any], Any]) -> None:
    limit(1)
    _adopted.append(work)


def _do_adopted(item: object) -> Any:
    return _adopted[0](item)


def in_processes(work: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Map, lazily and in order, over work that holds the interpreter lock. With no workers, it is done here."""
    if not workers:
        yield from map(work, items)
        return
    with ProcessPoolExecutor(workers, initializer=_adopt, initargs=(work,)) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(_do_adopted, item))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
