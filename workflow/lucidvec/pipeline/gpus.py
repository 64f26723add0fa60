"""Sharing a machine's GPUs among jobs, one each."""

import os
import platform
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from lucidvec.pipeline.paths import STATE

VISIBLE = "CUDA_VISIBLE_DEVICES"


def devices() -> list[str]:
    """The GPUs that this process may use. A scheduler or the user may have narrowed them."""
    if VISIBLE in os.environ:
        return [device for device in os.environ[VISIBLE].split(",") if device.strip() not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    listing = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, text=True).stdout
    count = sum(line.startswith("GPU") for line in listing.splitlines())
    return [str(number) for number in range(count)]


@contextmanager
def own_device() -> Iterator[None]:
    """Show this process only a GPU that no other job holds. Enter it before CUDA is first used."""
    from filelock import FileLock, Timeout

    for device in devices():
        lock = FileLock(STATE / f"gpu-{platform.node()}-{device.replace('/', '-')}.lock")
        try:
            held = lock.acquire(blocking=False)
        except (Timeout, NotImplementedError):  # taken, or this file system has no locks
            continue
        with held:
            os.environ[VISIBLE] = device
            yield
        return
    yield
