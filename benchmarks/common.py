"""Running whole commands for the benchmarks, and finding the default experiment's data."""

import csv
import io
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

LUCIDVEC = (sys.executable, "-m", "lucidvec")
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.check_call(sys.argv[1:])
print("", time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, sep="\\0")
"""


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    def values(self, metric: str) -> list[float]:
        rows = csv.DictReader(io.StringIO(self.output), delimiter="\t")
        return [float(row["value"]) for row in rows if row["metric"] == metric]


def timed(*command: object) -> Run:
    """Through a small go-between, since a child's peak memory starts at its parent's."""
    printed = subprocess.check_output([sys.executable, "-c", _GO_BETWEEN, *map(str, command)], text=True)
    output, seconds, kilobytes = printed.rsplit("\0", 2)
    return Run(float(seconds), int(kilobytes) / 1024, output)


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
