import ast
import re

from conftest import ROOT
from lucidvec.io.home import PACKAGE

# Each may import those before it, and the foundations: all that is not listed.
STAGES = [
    "sources",
    "corpus",
    "dense",
    "categories",
    "sparse",
    "encyclopedia",
    "matching",
    "phenotypes",
    "mapping",
    "evaluation",
    "report",
    "query",
    "plan",
    "cli",
]


def test_imports_run_one_way():
    def level(name):
        return STAGES.index(name) if name in STAGES else -1

    for path in PACKAGE.rglob("*.py"):
        if path not in (PACKAGE / "__init__.py", PACKAGE / "__main__.py"):
            modules = [
                node.module for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)
            ]
            for module in (module for module in modules if module.startswith("lucidvec.")):
                assert level(module.split(".")[1]) <= level(path.relative_to(PACKAGE).parts[0]), (
                    f"{path} imports {module}"
                )


def test_each_rule_watches_the_code_that_it_runs():
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    pairs = re.findall(r'plan.code\("([\w.]+)"\),\s+shell:\s+"python -m lucidvec.(?:step )?([\w.]+)', rules)
    assert len(pairs) == rules.count("plan.code(") > 20
    assert all(step.startswith(module) for module, step in pairs)


def test_conda_environments_pin_the_versions_of_the_local_one():
    pins = set((ROOT / "constraints.txt").read_text().split())
    for path in (ROOT / "envs").glob("*.yaml"):
        if path.stem != "glove-python":
            assert {pin for pin in re.findall(r"\S+==\S+", path.read_text()) if "transformers" not in pin} <= pins, path
