"""Checksums of the code that a function can run, for whatever is cached on its results.

The checksum covers the package's top-level definitions that can be reached from the function by name, and the data
files that they name. Comments, layout, docstrings and the text of messages do not count.
"""

import ast
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lucidvec.io.files import atomic, checksum, fingerprint
from lucidvec.io.home import PACKAGE

# These cannot change a result. A registry only names modules, and settings reach a job as parameters.
_INERT_MODULES = ("errors", "version", "settings", "compute.progress", "compute.code")
_INERT_NAMES = ("METHODS",)
_EFFECTS = ""  # stands as the name of a module's statements that define nothing


@dataclass
class _Module:
    folder: Path
    definitions: dict[str, list[ast.stmt]] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)  # from a local name to its dotted name in the package


@cache
def code_checksum(*names: str) -> str:
    """A checksum of these functions or whole modules, such as `corpus.extract.extract_shard`, and all that they use.

    Parsing the package takes seconds at every start, so the result is kept beside the compiled modules if it can be.
    """
    kept = PACKAGE / "__pycache__" / f"checksums-{_package_state()}" / fingerprint(names)
    if kept.exists():
        return kept.read_text()
    found = _compute_checksum(names)
    with suppress(OSError), atomic(kept) as draft:
        draft.write_text(found)
    return found


@cache
def _package_state() -> str:
    """A fingerprint of every file of the package, and of the Python that parses them."""
    state = hashlib.sha256(sys.version.encode())
    for folder, subfolders, files in os.walk(PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for path in (Path(folder, name) for name in sorted(files)):
            state.update(str(path.relative_to(PACKAGE)).encode() + path.read_bytes())
    return state.hexdigest()[:16]


def _compute_checksum(names: tuple[str, ...]) -> str:
    pending = [definition for name in names for definition in _definitions_of(name)]
    digests: dict[str, str] = {}
    while pending:
        module, name = pending.pop()
        if f"{module}.{name}" not in digests:
            digests[f"{module}.{name}"], used = _digest(module, name)
            pending += used
    return fingerprint(digests)


def _definitions_of(dotted: str) -> Iterator[tuple[str, str]]:
    """The (module, name) of each definition that a dotted name stands for: one, or all of a module's."""
    parts = dotted.split(".")
    cut = next((cut for cut in range(len(parts), 0, -1) if _file(".".join(parts[:cut]))), 0)
    name, members = ".".join(parts[:cut]), parts[cut:]
    if not name or name in _INERT_MODULES:
        return
    module = _read(name)
    yield name, _EFFECTS
    for member in members[:1] or [*module.definitions, *module.imports]:
        if member in module.definitions:
            yield name, member
        elif module.imports.get(member, dotted) != dotted:
            yield from _definitions_of(module.imports[member])


@cache
def _digest(module_name: str, name: str) -> tuple[str, list[tuple[str, str]]]:
    """A checksum of one definition, and the definitions that it uses."""
    module = _read(module_name)
    statements = [_WithoutProse().visit(statement) for statement in module.definitions.get(name, [])]
    references = _References()
    for statement in statements:
        references.visit(statement)
    used = []
    for first, dot, rest in (dotted.partition(".") for dotted in references.names):
        if first in module.definitions:
            used.append((module_name, first))
        if first in module.imports:
            used += _definitions_of(module.imports[first] + dot + rest)
    beside = (path for path in sorted(module.folder.iterdir()) if path.name in references.texts)
    data = [checksum(path) for path in beside if path.suffix != ".py" and not (path / "__init__.py").exists()]
    return fingerprint([*map(ast.unparse, statements), *data]), used


@cache
def _file(module: str) -> Path | None:
    path = PACKAGE.joinpath(*module.split("."))
    candidates = (path / "__init__.py", path.parent / f"{path.name}.py")
    # By exact name: where the file system ignores case, the class `Settings` would pass for `settings.py`.
    return next((file for file in candidates if module.islower() and file.exists()), None)


@cache
def _read(name: str) -> _Module:
    file = _file(name)
    assert file
    tree, module = ast.parse(file.read_bytes()), _Module(file.parent)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module and node.module.split(".")[0] == "lucidvec":
            for alias in node.names:
                module.imports[alias.asname or alias.name] = f"{node.module}.{alias.name}".removeprefix("lucidvec.")
    for statement in tree.body[1:] if ast.get_docstring(tree) else tree.body:
        is_settings = isinstance(statement, ast.ClassDef) and file.name == "settings.py"
        for defined in _names_defined_by(statement):
            if not is_settings and defined not in _INERT_NAMES:
                module.definitions.setdefault(defined, []).append(statement)
    return module


def _names_defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases) if "lucidvec" not in ast.unparse(statement):
            return [(alias.asname or alias.name).partition(".")[0] for alias in aliases]
        case ast.ImportFrom():
            return []
        case ast.Assign() | ast.AnnAssign():
            stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            return [node.id for node in stored if isinstance(node.ctx, ast.Store)] or [_EFFECTS]
    return [_EFFECTS]


class _WithoutProse(ast.NodeTransformer):
    """Takes out docstrings, the descriptions of settings, and the text of errors and notes."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        match node.value:
            case ast.Constant():
                return None
            case ast.Call(func=ast.Name(id="say")):
                return ast.Pass()
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if isinstance(node.exc, ast.Call):
            node.exc.args = []
        return node

    def visit_keyword(self, node: ast.keyword) -> ast.AST | None:
        return None if node.arg == "description" else self.generic_visit(node)


class _References(ast.NodeVisitor):
    """Gathers the names that code uses, each with its first attribute if it has one, and its texts."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.texts: set[object] = set()

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if isinstance(node.value, ast.Name):
            self.names.add(f"{node.value.id}.{node.attr}")
        else:
            self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> None:
        self.names.add(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        self.texts.add(node.value)
