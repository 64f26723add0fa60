"""Checksums of the code that a job runs, since Snakemake does not notice when an imported module changes."""

import ast
from functools import cache
from pathlib import Path

from lucidvec.io.files import checksum, fingerprint
from lucidvec.io.home import PACKAGE

# These cannot change a result. Settings reach a job as parameters, and the registry only names the methods.
_INERT = ("settings.py", "errors.py", "progress.py", "version.py", "sparse/methods/__init__.py")


def _file(module: str) -> Path | None:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.exists()), None)


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """A checksum that ignores comments and layout but covers the data files it names; and what it imports."""
    tree, modules = ast.parse(file.read_bytes()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "lucidvec":
            modules += [f"{node.module}.{alias.name}" for alias in node.names] + [str(node.module)]
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:]
    source = ast.unparse(tree)
    data = [path for path in sorted(file.parent.iterdir()) if path.suffix != ".py" and f"'{path.name}" in source]
    imported = [found for module in modules if module != "lucidvec" and (found := _file(module))]
    return fingerprint([source, *(checksum(path) for path in data if not (path / "__init__.py").exists())]), imported


@cache
def code_checksum(*modules: str) -> str:
    """Of these modules of the package, and all that they import from it."""
    pending, seen = [file for module in modules if (file := _file(f"lucidvec.{module}"))], {}
    while pending:
        file = pending.pop()
        name = file.relative_to(PACKAGE).as_posix()
        if name not in seen and not name.endswith(_INERT):
            seen[name], imported = _read(file)
            pending += imported
    return fingerprint(seen)
