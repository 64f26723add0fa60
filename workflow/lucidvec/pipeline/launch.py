"""Starting Snakemake on the packaged workflow, with what a run here needs."""

import argparse
import asyncio
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import psutil

from lucidvec.compute.progress import say
from lucidvec.errors import UserError, suggest
from lucidvec.io.home import HOME
from lucidvec.plan.hooks import NO_GPU_VARIABLE

PROFILES, PRESETS = HOME / "workflow/profiles", HOME / "resources/presets"
CONDA = "conda >=24.7.1"


def launch(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("lucidvec run", add_help=False, allow_abbrev=False)
    parser.add_argument("--preset", action="append", default=[])
    parser.add_argument("--profile", default="local")
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    # Gathered here because in Snakemake a second flag drops the first.
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    parser.add_argument("--config", "-C", nargs="+", action="extend", default=[])
    parser.add_argument("--resources", nargs="+", action="extend", default=[])
    ours, rest = parser.parse_known_args(arguments)
    files = [*map(_preset, ours.preset), *map(Path, ours.configfile)]
    for missing in (file for file in files if not file.is_file()):
        raise UserError(
            f"the config file {missing} does not exist. Check the path, and put targets before --configfile."
        )
    is_local, packaged = ours.profile == "local", PROFILES / ours.profile
    resources = ["downloads=2"]  # Wikimedia refuses a third connection
    if is_local:
        gpus = _count_gpus()
        resources += [f"gpu={gpus}"] if gpus else []  # with none, those jobs run on processors, side by side
        os.environ[NO_GPU_VARIABLE] = "" if gpus else "1"
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    wants_conda = any(argument.endswith("conda") or argument.startswith("--conda") for argument in rest)
    if wants_conda and not shutil.which("conda"):
        os.environ["PATH"] += os.pathsep + str(_install_conda())
    _clear_stale_locks(ours.directory)

    command = [sys.executable, "-m", "snakemake", *rest, "--snakefile", HOME / "Snakefile"]
    command += ["--directory", ours.directory, "--profile", packaged if packaged.is_dir() else ours.profile]
    command += ["--resources", *resources, *ours.resources]
    command += ["--configfile", *files] if files else []
    command += ["--config", *ours.config] if ours.config else []
    os.execv(sys.executable, list(map(str, command)))


def _preset(name: str) -> Path:
    known = sorted(file.stem for file in PRESETS.glob("*.yaml"))
    if name not in known:
        raise UserError(f"unknown preset '{name}'. {suggest(name, known)}")
    return PRESETS / f"{name}.yaml"


def _count_gpus() -> int:
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, text=True).stdout
    return sum(line.startswith("GPU") for line in listing.splitlines())


def _clear_stale_locks(folder: Path) -> None:
    """A killed run leaves its lock. That is stale if the run was on this host and no Snakemake works here now."""
    last_host = folder / ".snakemake/launched-on"
    if last_host.exists() and last_host.read_text() == platform.node():
        for process in psutil.process_iter(["cmdline", "cwd"]):
            is_snakemake = any(Path(word).name == "snakemake" for word in (process.info["cmdline"] or [])[:3])
            if is_snakemake and process.info["cwd"] == str(folder.resolve()):
                return
        shutil.rmtree(folder / ".snakemake/locks", ignore_errors=True)
    if not any(folder.glob(".snakemake/locks/*")):
        last_host.parent.mkdir(parents=True, exist_ok=True)
        last_host.write_text(platform.node())


def _install_conda() -> Path:
    """Into the user's cache, once. Returns a folder that holds `conda` and no Python."""
    from platformdirs import user_cache_path
    from rattler import VirtualPackage, install, solve

    prefix = user_cache_path("lucidvec") / "conda"

    async def get() -> None:
        await install(
            await solve(["conda-forge"], [CONDA], virtual_packages=VirtualPackage.detect()), prefix, show_progress=False
        )

    if not (prefix / ".ready").exists():
        say(f"There is no conda here, so it is being installed into {prefix}")
        asyncio.run(get())
        (prefix / ".condarc").write_text("channels: [conda-forge]\nchannel_priority: strict\n")
        (prefix / ".ready").touch()
    return prefix / "condabin"
