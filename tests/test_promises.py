"""What was written against lucidvec 0.1.0, or stored by it, keeps working. That release made `stored/release-0.1.0`."""

import json
import pickle
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest

import interface
import lucidvec
import tiny
from conftest import ROOT
from workflows import copy_of, planned, rules_of, snakemake, work_of

RELEASE = ROOT / "tests/stored/release-0.1.0"
SKIPGRAM = "results/embeddings/skipgram/seed-1"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A working folder with that release's results, models and configs. Returns what it computed from them."""
    with tarfile.open(RELEASE / "stored.tar.xz") as archive:
        archive.extractall(tmp_path, **({"filter": "data"} if hasattr(tarfile, "data_filter") else {}))
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("expected.json").read_text())


def test_its_rules_config_keys_commands_and_library_are_all_still_there():
    today = interface.promised()
    for part, names in json.loads((RELEASE / "interface.json").read_text()).items():
        assert set(names) - set(today[part]) == set(), part


def test_its_models_encode_as_they_did(stored):
    base = lucidvec.load(SKIPGRAM)
    for method, codes in stored["codes"].items():
        encoded = lucidvec.encode(lucidvec.load(f"models/{method}"), base, stored["texts"])
        np.testing.assert_allclose(encoded, codes, atol=1e-4, err_msg=method)


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
def test_its_pickled_pipelines_predict_as_they_did(stored):
    rows = np.array(lucidvec.load(SKIPGRAM).matrix[:4])
    for name, pipeline in pickle.loads(Path("pipelines.pickle").read_bytes()).items():
        predicted = pipeline.predict_proba(stored["texts"] if name == "texts" else rows)
        np.testing.assert_allclose(predicted, stored["probabilities"][name], atol=1e-4, err_msg=name)


def test_its_configs_plan_and_its_profile_and_rule_names_take_effect(stored, tmp_path):
    for config in Path("configs").iterdir():
        assert "train_dense" in rules_of(work_of(planned(config)))
    threads = ["--set-threads", "fit_sparse=3", "score_dimensions=5"]
    printed = snakemake(tmp_path, "-n", "--profile", "profiles/slurm", "--cores", "32", *threads)
    jobs = {job.partition(":")[0]: job for job in printed.split("\nrule ")}
    assert "threads: 3" in jobs["fit_sparse"] and "threads: 5" in jobs["score_dimensions"]
    assert "slurm_partition=gpu" in jobs["fit_sparse_gpu"]


@pytest.mark.parametrize("config", ["default", "workstation"])
def test_its_downloads_are_not_fetched_again(stored, config):
    for path in map(Path, stored["downloads"][config]):
        file = path if "listings" in path.parts else path / "source.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        if file != path:
            (path / "files").mkdir()
    plan = planned(*Path("configs").glob(f"{config}.yaml"))
    assert plan.sources.records() and not [path for path in work_of(plan) if path.startswith("resources/")]


def test_commands_replace_its_outputs_without_force(stored, cli, file):
    for name in ("outputs/v.txt", "outputs/v.bin", "models/spowv"):
        cli("sparsify", "ica", SKIPGRAM, "--out", name, "--set", "dims=3")
        assert lucidvec.load(name).dims == 3
    mapping = [
        "map",
        file("phrases.txt", "small cyst\n"),
        "--ontology",
        file("o.obo", tiny.obo()),
        "--vectors",
        SKIPGRAM,
    ]
    for table in sorted(Path("outputs").glob("mapped.*")):
        before = table.read_bytes()
        cli(*mapping, "--out", table)
        assert table.read_bytes() != before


def test_its_results_are_readable_and_a_run_renews_them_at_the_same_paths(stored, finished, tmp_path, cli, monkeypatch):
    assert "heart" in cli("word", "heart") and cli("prune") == ""
    old_paths = [path for path in Path("results").rglob("[!.]*.*") if not {"work", "data"} & set(path.parts)]
    folder = copy_of(finished, tmp_path)
    for result in (path for path in (folder / "results").iterdir() if path.name != "work"):
        shutil.rmtree(result)
    shutil.copytree("results", folder / "results", dirs_exist_ok=True)
    (folder / "results/tables/mine.tsv").write_text("mine")
    snakemake(folder)
    for path in old_paths:
        assert (folder / path).exists() or path.stem == "vectors", path  # which is .npy or .npz, by its zeros
    assert "Notes {draft}" in (folder / "results/report/index.html").read_text()
    assert (folder / "results/tables/mine.tsv").read_text() == "mine"
    monkeypatch.chdir(folder)
    assert rules_of(cli("prune", "--delete").split()) == {"sparse", "similarity"} and cli("prune") == ""


def test_prune_does_not_trust_its_record_of_a_run_that_then_failed(stored, cli):
    Path("results/record/run.json").touch()
    with pytest.raises(lucidvec.UserError, match="did not finish"):
        cli("prune")
