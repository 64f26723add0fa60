"""How a rule runs a function of the package. This is not a public interface.

    python -m lucidvec.step corpus.extract.extract_shard --source a.xml --out shard --with '{"shard": 0, ...}'

Each flag is an argument of the function, and `--with` holds further ones as JSON; its annotations convert both.
The function writes `out` under a scratch name, so a job that is killed leaves nothing that passes for a result.
"""

import argparse
import gc
import glob
import inspect
import json
import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import get_origin

from pydantic import validate_call

from lucidvec.errors import explained
from lucidvec.io.files import atomic


def run(name: str, flags: list[str]) -> None:
    module, _, function_name = name.rpartition(".")
    function = getattr(import_module(f"lucidvec.{module}"), function_name)
    parser = argparse.ArgumentParser(name, argument_default=argparse.SUPPRESS, allow_abbrev=False)
    parser.add_argument("--with", type=json.loads, default={})
    for parameter in inspect.signature(function).parameters.values():
        parser.add_argument(f"--{parameter.name}", nargs="*" if get_origin(parameter.annotation) is list else None)
    arguments = vars(parser.parse_args(flags))
    arguments |= arguments.pop("with")
    out = Path(arguments["out"])
    for abandoned in out.parent.glob(f".{glob.escape(out.name)}.partial-*"):
        shutil.rmtree(abandoned)
    with atomic(out) as draft:
        validate_call(function)(**arguments | {"out": draft})


if __name__ == "__main__":
    gc.set_threshold(100_000)  # stages make millions of objects and few cycles
    with explained():
        run(sys.argv[1], sys.argv[2:])
    gc.freeze()  # spares the last collection, which walks every object of torch or scikit-learn
