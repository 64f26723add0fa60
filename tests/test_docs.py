"""The docs' examples, run in a folder that holds a finished tiny experiment and the files that they name."""

import gzip
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tiny
from conftest import ROOT, launch
from lucidvec import Embedding, save
from lucidvec.io.tables import write_table
from lucidvec.pipeline.config import load_config
from lucidvec.plan.experiment import Experiment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# A full run takes minutes and a network, so the examples' runs are dry ones.
DRY_RUNS = 'lucidvec() { if [[ $1 == run ]]; then set -- "$@" --dry-run; fi; python -m lucidvec "$@"; }\n'


def examples(language):
    found = {page.name: re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text()) for page in PAGES}
    return pytest.mark.parametrize("blocks", [pytest.param(b, id=name) for name, b in found.items() if b])


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, topical):
    folder = tiny.write(
        tmp_path_factory.mktemp("docs"),
        dense={"models": {"skipgram": {"dims": 16, "sample": 0}}},
        sparse={"dims": 24, "methods": {"lucid": {}}},
        **dict.fromkeys(("categories", "similarity", "classification", "phenotypes"), False),
    )
    launch(folder, "run")
    (folder / "config.yaml").unlink()
    (folder / "notes").mkdir()
    (folder / "notes/first.txt").write_text(tiny.prose(500))
    (folder / "letters.jsonl.gz").write_bytes(gzip.compress(json.dumps({"text": tiny.prose(20)}).encode()))
    (folder / "ontology.obo").write_text(tiny.obo())
    (folder / "mirror").mkdir()
    filler = np.random.default_rng(0).normal(size=(1500, topical.dims))
    words = topical.words + [f"word{n}" for n in range(len(filler))]
    save(Embedding(words, np.vstack([topical.matrix, filler])), folder / "vectors.txt")
    tables = {
        "visits.csv": (["note", "ward", "patient"], [(*row, n) for n, row in enumerate(tiny.labelled_texts())]),
        "categories.xlsx": (["category", "word"], [(t, w) for t, words in tiny.TOPICS.items() for w in words]),
        "pairs.csv": (["word1", "word2", "score"], tiny.pairs()),
        "phrases.xlsx": (["patient", "phrase"], [(1, "small cardiac valve"), (2, "no cough")]),
    }
    for name, (header, rows) in tables.items():
        write_table(header, rows, folder / name)
    return folder


@pytest.fixture
def folder(prepared, monkeypatch):
    monkeypatch.chdir(prepared)
    return prepared


@examples("sh")
def test_commands_succeed(folder, blocks):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-ec", DRY_RUNS + "".join(blocks)], env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout, done.stderr


@examples("python")
def test_python_runs(folder, blocks):
    names = {}
    exec("".join(blocks), names)
    if "fit" in names:  # the example of a method
        codes, _ = names["fit"](np.eye(3), names["Settings"](dims=50), names["Context"]())
        assert codes.shape == (3, 50) and 0.5 < (codes == 0).mean() < 1
    else:
        assert names["codes"].any()


@examples("yaml")
def test_configs_are_valid_and_plan_work(folder, tmp_path, blocks):
    for block in blocks:
        (tmp_path / "example.yaml").write_text(block)
        assert Experiment(load_config([tmp_path / "example.yaml"], {})).paths


def test_the_configuration_page_is_current():
    generator = runpy.run_path(str(ROOT / "docs/configuration.py"))
    assert generator["PAGE"].read_text() == generator["page"](), "run python docs/configuration.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
