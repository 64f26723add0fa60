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
QUEUED_PER_WORKER = 4  # items sent ahead: enough to keep a process busy, and a bound on memory


def available() -> int:
    """The number of processors that this process may use."""
    if hasattr(os, "sched_getaffinity"):  # macOS lacks it
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def limit(threads: int) -> None:
    """Hold the numeric libraries to this many threads, whether or not they are loaded yet."""
    os.environ.update(dict.fromkeys(VARIABLES, str(threads)))
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(threads)


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    """A pool that is kept, since training maps over it thousands of times."""
    return ThreadPoolExecutor(threads)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    """Map `work` over the items in threads, keeping their order. It should release the interpreter lock."""
    return list(map(work, items) if threads == 1 else _pool(threads).map(work, items))


def in_blas_threads(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    """Map as `in_threads` does, for work that multiplies matrices: each item then keeps to one thread."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return in_threads(work, items, threads)


_worker_functions: list[Callable[[Any], Any]] = []  # in a worker, its one function: too large to send with each item


def _start_worker(work: Callable[[Any], Any]) -> None:
    """Hold a new worker process to one thread, and give it its function."""
    limit(1)
    _worker_functions.append(work)


def _call_worker_function(item: object) -> Any:
    return _worker_functions[0](item)


def in_processes(work: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Map `work` over the items in processes, lazily and in order. With no workers, it is done in this one.

    This is for work that holds the interpreter lock. `Executor.map` would read all the items into memory first.
    """
    if not workers:
        yield from map(work, items)
        return
    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,)) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(_call_worker_function, item))
            if len(pending) > QUEUED_PER_WORKER * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
