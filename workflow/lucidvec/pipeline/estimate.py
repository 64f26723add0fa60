"""Telling the user, before a long run, what it will take."""

import shutil
from collections.abc import Iterable
from typing import Any

from lucidvec.compute.progress import say
from lucidvec.pipeline.costs import Cost

LONG_RUN = Cost(seconds=1800, disk_mb=10_000)  # a run under both starts without a word
HOUR = 3600


def announce_cost(jobs: Iterable[Any]) -> None:
    """Print the sum of what these jobs' rules expect, by rule, and a warning if the disk lacks the room."""
    by_rule: dict[str, Cost] = {}
    for job in jobs:
        if "core_seconds" in job.rule.resources:
            cost = Cost(job.resources.get("core_seconds", 0), job.resources.get("written_mb", 0))
            by_rule[job.rule.name] = by_rule.get(job.rule.name, Cost()) + cost
    total = sum(by_rule.values(), Cost())
    if total.seconds < LONG_RUN.seconds and total.disk_mb < LONG_RUN.disk_mb:
        return
    say(f"Estimate for the large jobs, on processors and without the time of downloads: {_in_words(total)}")
    for rule, cost in sorted(by_rule.items(), key=lambda item: -item[1].seconds):
        if cost.seconds >= HOUR / 20 or cost.disk_mb >= 500:
            say(f"  {rule}: {_in_words(cost)}")
    free_mb = shutil.disk_usage(".").free / 1e6
    if free_mb < total.disk_mb:
        say(f"Warning: this folder's disk has only {free_mb / 1000:,.0f} GB free. Make room, or run elsewhere with -d.")


def _in_words(cost: Cost) -> str:
    return f"{cost.seconds / HOUR:,.1f} core-hours, {cost.disk_mb / 1000:,.0f} GB"
