"""Running whole commands for the benchmarks, and finding the default experiment's data."""

import csv
import io
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

LUCIDVEC = (sys.executable, "-m", "lucidvec")


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    def values(self, metric: str) -> list[float]:
        rows = csv.DictReader(io.StringIO(self.output), delimiter="\t")
        return [float(row["value"]) for row in rows if row["metric"] == metric]


def timed(*command: object) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def downloaded(source: str) -> Path:
    """A source of the default experiment, which is fetched into this folder if need be."""
    pattern = f"resources/downloads/members/{source}/*/files"
    if not any(Path().glob(pattern)):
        subprocess.run([*LUCIDVEC, "run", "download"], check=True)
    return next(Path().glob(pattern))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row(*["---"] * len(titles))
