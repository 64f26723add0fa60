"""What the Snakefile does around the jobs: set up their environment, size them, and say how the run ended."""

import os
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lucidvec.errors import UserError, explained
from lucidvec.io.files import checksum, fingerprint
from lucidvec.io.home import HOME, PACKAGE
from lucidvec.io.settings import NETWORK_VARIABLE, Network
from lucidvec.pipeline.config import load_config
from lucidvec.plan.experiment import Experiment

NO_GPU_VARIABLE = "LUCIDVEC_NO_GPU"  # set by the launcher for a local run on a machine that has none
STARTED = time.time()


def plan_experiment(config_settings: Any) -> Experiment:
    """Snakemake's own merge of configs joins named lists and loses sections, so the layers are read afresh."""
    with explained():
        config = load_config(config_settings.configfiles, config_settings.config)
        if config.sources.mirror and not Path(config.sources.mirror).is_dir():
            raise UserError(f"sources.mirror: '{config.sources.mirror}' is not a folder. Check the path.")
        os.environ[NETWORK_VARIABLE] = config.sources.model_dump_json(include=set(Network.model_fields))
        return Experiment(config)


def shell_prefix(deployment: Any) -> str:
    """Give jobs this Python; or in a conda environment this package alone, so that nothing shadows its libraries."""
    if "CONDA" not in {method.name for method in deployment.deployment_method}:
        return f'set -euo pipefail; export PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"; '
    link = Path(".snakemake/package", fingerprint(PACKAGE), "lucidvec")
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.symlink_to(PACKAGE)
    return f"set -euo pipefail; export PYTHONPATH={link.parent} PYTHONNOUSERSITE=1; "


def environment(name: str) -> str:
    if name == "sparse-cuda" and os.environ.get(NO_GPU_VARIABLE):
        name = "sparse"  # spares gigabytes of CUDA
    return str(HOME / "envs" / f"{name}.yaml")


def published_checksum(wildcards: Any) -> str:
    """As an input, the file would redo the tables whenever the install moves."""
    return checksum(HOME / "resources/published.tsv")


def growing(amount: int) -> Callable[[Any, int], int]:
    """A resource that doubles with each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def training_memory(wildcards: Any, input: Any, attempt: int) -> int:
    """A line of the vocabulary, about 12 bytes, costs up to 7 kB of weights at 300 dimensions."""
    return int((2000 + 600 * os.path.getsize(input.vocabulary) / 2**20) * 2 ** (attempt - 1))


def announce_success(experiment: Experiment) -> None:
    report, headline = Path(experiment.root, "report/index.html"), Path(experiment.root, "tables/headline.md")
    if report.exists() and report.stat().st_mtime >= STARTED:
        print(f"\n{headline.read_text(encoding='utf-8')}\nThe report is {report.resolve()}", file=sys.stderr)


def announce_failure() -> None:
    """The cause from each log of this run that ends in one."""
    for log in sorted(Path("results/logs").rglob("*.log")):
        if log.stat().st_mtime >= STARTED:
            text = "\n" + log.read_text(encoding="utf-8", errors="replace")
            start = max(text.rfind("\nerror: "), text.rfind("\nTraceback"))
            if start >= 0:
                print(f"\nFrom {log}:{text[start:].rstrip()}", file=sys.stderr)
