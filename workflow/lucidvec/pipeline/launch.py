"""Starting Snakemake on the workflow: `lucidvec run`, which adds presets, profiles by name and conda on demand."""

import argparse
import asyncio
import json
import os
import platform
import shutil
import sys
from pathlib import Path

import psutil

from lucidvec.compute.progress import say
from lucidvec.errors import UserError, suggest
from lucidvec.io.home import HOME
from lucidvec.pipeline import DOTTED_KEYS, WORKFLOW

PROFILES = HOME / "workflow/profiles"
PRESETS = HOME / "resources/presets"
CONDA = "conda >=24.7.1"


def launch(arguments: list[str]) -> None:
    """Become Snakemake, with these arguments and those that a run here needs."""
    ours, rest = _parser().parse_known_args(arguments)
    config_files = [*map(_preset, ours.preset), *map(_existing_config, ours.configfile)]
    profile = PROFILES / ours.profile if (PROFILES / ours.profile).is_dir() else ours.profile
    wants_conda = any(argument.endswith("conda") or argument.startswith("--conda") for argument in rest)
    _prepare_environment(ours.directory, wants_conda)
    _clear_stale_locks(ours.directory)

    command = [sys.executable, "-m", "snakemake", *rest, "--snakefile", _snakefile(ours.directory)]
    command += ["--directory", ours.directory, "--profile", profile]
    command += ["--configfile", *config_files] if config_files else []
    command += ["--config", *map(for_snakemake, ours.config)] if ours.config else []
    os.execv(sys.executable, list(map(str, command)))


def for_snakemake(assignment: str) -> str:
    """A `--config` entry in a form that Snakemake takes, which a key with dots is not.

    >>> for_snakemake("sparse.dims=64")
    'set={"sparse.dims": "64"}'
    """
    key, equals, value = assignment.partition("=")
    if not equals:
        raise UserError(f"--config {assignment}: write it as KEY=VALUE, and put targets before --config.")
    return assignment if key.isidentifier() else f"{DOTTED_KEYS}={json.dumps({key: value}, ensure_ascii=False)}"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lucidvec run", add_help=False, allow_abbrev=False)
    parser.add_argument("--preset", action="append", default=[])
    parser.add_argument("--profile", default="local")
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    # Gathered here because in Snakemake a second flag drops the first.
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    parser.add_argument("--config", "-C", nargs="+", action="extend", default=[])
    return parser


def _preset(name: str) -> Path:
    known = sorted(file.stem for file in PRESETS.glob("*.yaml"))
    if name not in known:
        raise UserError(f"unknown preset '{name}'. {suggest(name, known)}")
    return PRESETS / f"{name}.yaml"


def _existing_config(path: str) -> Path:
    if not Path(path).is_file():
        raise UserError(f"the config file {path} does not exist. Check the path, and put targets before --configfile.")
    return Path(path)


def _snakefile(folder: Path) -> Path:
    """The folder's own Snakefile, with any rules of the user's, if it includes the workflow; or else the workflow."""
    own = folder / "Snakefile"
    return own if own.is_file() and b"lucidvec.pipeline" in own.read_bytes() else Path(WORKFLOW)


def _prepare_environment(folder: Path, wants_conda: bool) -> None:
    """Put this Python and any conda on the path, and give Snakemake a cache folder that it can write."""
    from platformdirs import user_cache_path

    cache = user_cache_path()
    nearest = next(path for path in (cache, *cache.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        os.environ["XDG_CACHE_HOME"] = str((folder / ".snakemake/cache").resolve())
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    if wants_conda and not shutil.which("conda"):
        os.environ["PATH"] += os.pathsep + str(_install_conda())


def _clear_stale_locks(folder: Path) -> None:
    """Remove the lock of a killed run: one that was started on this host, where no Snakemake works here now."""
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
    """Install conda into the user's cache, once. Returns a folder that holds `conda` and no Python."""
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
