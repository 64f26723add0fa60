import json
from pathlib import Path

import pytest
import yaml

import tiny
from conftest import ROOT, launch
from lucidvec import UserError
from lucidvec.pipeline.config import load_config
from lucidvec.plan.experiment import Experiment


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(text="", **assignments):
    Path("config.yaml").write_text(text)
    return Experiment(load_config([], assignments))


def kinds(experiment):
    return {path.split("/")[2] for path in experiment.paths}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sparce: {}", "unknown key 'sparce'. Did you mean 'sparse'"),
        ("dense: {models: {glove: {windw: 3}}}", "dense.models.glove: unknown key 'windw'. Did you mean 'window'"),
        ("dense: {models: {glove: {dims: big}}}", "dense.models.glove.dims: it should be a valid integer.*'big'"),
        ("dense: {models: {mine: {dims: 3}}}", "dense.models.mine: 'mine' is no 'method'"),
        ("dense: {models: {glove: {corpus: pubmd}}}", "glove.corpus: .*Did you mean 'pubmed'"),
        ("dense: {models: {a: {base: a, lexicon: ppdb, source: ppdb}}}", "dense.models.a.base"),
        ("sparse: {methods: {spine: {grid: {pls: [1]}}}}", "sparse.methods.spine: unknown key 'pls'"),
        ("sparse: {bases: [skipgam]}", "sparse.bases: .*Did you mean 'skipgram'"),
        ("similarity: {datasets: {a: gone.tsv}}", "similarity.datasets.a.source: 'gone.tsv' is neither a file"),
        ("categories: {sets: {a: umsl}}", "Did you mean 'umls'"),
        ("categories: {sets: {'a b': mesh}}", "only letters, digits"),
        ("seed: 1\nseed: 2", "line 2: 'seed' is given twice"),
        ("dense: [", "Mend the YAML"),
        ("dense: {models: [skipgram]}", "dense.models: it should be a valid dictionary"),
    ],
)
def test_a_wrong_config_gets_one_message(text, message):
    with pytest.raises(UserError, match=message):
        plan(text)


def test_a_wrong_config_stops_the_run_before_any_job(tmp_path):
    output = launch(tmp_path, "run", "--config", "interpretability={gama: 2}", fails=True)
    assert "Did you mean 'gamma'" in output and "Traceback" not in output and not Path("results").exists()


def test_a_named_list_holds_only_what_the_override_names_and_inherits_the_rest():
    experiment = plan("dense:\n  # nothing\nsparse:\n  methods:\n    spine:\n    spowv: {lambda: 1e-1}")
    methods = experiment.config.sparse.methods
    assert list(experiment.config.dense.models) == ["skipgram", "glove"]
    assert (list(methods), list(methods["spine"].grid), methods["spowv"].grid) == (["spine", "spowv"], ["psl"], {})
    assert plan(report={"private": "false"}).config.report.private is False


def test_init_writes_the_defaults(cli):
    cli("init")
    assert Experiment(load_config([], {})).paths == plan().paths
    with pytest.raises(UserError, match="exists already"):
        cli("init")


def test_one_half_fetches_and_computes_nothing_for_the_other(vectors):
    own = f"dense: {{models: {{mine: {vectors.name}}}}}\nclassification: false\n"
    sparse_half = plan(own + "phenotypes: false")
    assert not {"extract", "ontology", "encyclopedia"} & kinds(sparse_half)
    assert not any(name in path for path in sparse_half.downloads for name in ("hpo", "medline", "pubmed"))
    phenotype_half = plan(own + "sparse: false\ncategories: false\nsimilarity: false\nphenotypes: {methods: [mean]}")
    assert kinds(phenotype_half) == {"files", "members", "pretrained", "ontology", "phenotypes", "phrase_baseline"}


def test_seeds_and_experiments_share_what_they_have_in_common():
    one = set(plan().paths)
    assert one < set(plan("seed: [1, 2]").paths)
    assert {path.split("/")[2] for path in set(plan("seed: [1, 2]").paths) - one}.isdisjoint(
        {"extract", "corpus", "counts"}
    )
    assert set(plan("experiment: other").paths) == one


def test_the_order_of_a_config_changes_no_work(tmp_path):
    def backwards(value):
        if isinstance(value, dict):
            return {key: backwards(value[key]) for key in reversed(value)}
        return value[::-1] if isinstance(value, list) else value

    config = yaml.safe_load((ROOT / "config.yaml").read_text())
    tiny.write(tmp_path)
    config["categories"]["sets"]["more"] = "data/categories.tsv"
    assert set(plan(json.dumps(backwards(config))).paths) == set(plan(json.dumps(config)).paths)


@pytest.mark.parametrize("preset", ["workstation", "paper-sparse", "paper-phenotypes"])
def test_a_preset_dry_runs_without_downloading(tmp_path, preset):
    assert "download_shard" in launch(tmp_path, "run", "-n", "--preset", preset)
    assert not list(tmp_path.glob("resources/downloads/*/*/*"))
