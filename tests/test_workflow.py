"""The tiny experiment, through Snakemake."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import time

import psutil
import pytest

import lucidvec
import tiny
from conftest import ROOT, launch, rows_of
from lucidvec.evaluation.scores import COLUMNS

LONG_STAGES = [
    "extract_shard",
    "shuffle_shard",
    "count_shard",
    "merge_counts",
    "train_model",
    "fit_point",
    "index_shard",
]
PRESENTATION = {"record_run", "tables", "write_report"}
SCORES = {"score_similarity", "score_interpretability", "score_dimensions", "score_classification"}
AFTER_ANY_EMBEDDING = SCORES | PRESENTATION | {"publish", "intrusion_sheets"}
PHENOTYPE_SCORES = {"phenotype_vectors", "score_blend"}
AFTER_SKIPGRAM = AFTER_ANY_EMBEDDING | PHENOTYPE_SCORES | {"categories", "fit_sparse", "select_sparse"}
AFTER_TEXT = AFTER_SKIPGRAM | {
    "shuffle",
    "vocabulary",
    "encode",
    "count_cooccurrences",
    "merge_cooccurrences",
    "train_dense",
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tiny.write(tmp_path_factory.mktemp("run") / "Ann's folder", deterministic=True)
    (folder / "printed.txt").write_text(launch(folder, "run"))
    return folder


def pending(folder, *arguments, **options):
    """The jobs of a dry run, by rule."""
    output = launch(folder, "run", "--dry-run", *arguments, **options)
    return {rule: int(n) for rule, n in re.findall(r"^(\w+) +(\d+)$", output, re.M) if rule not in ("all", "total")}


def changed(section, **values):
    return "--config", f"{section}={json.dumps(values)}"


def test_the_results_are_all_there(finished):
    rows = rows_of((finished / "results/tables/scores.tsv").read_text())
    scores = {(row["embedding"], row["metric"]): float(row["value"]) for row in rows}
    assert tuple(rows[0]) == COLUMNS
    assert {row["task"] for row in rows} >= {"similarity", "interpretability", "classification", "synonym", "hypernym"}
    assert scores["skipgram", "spearman"] > 0.5 and scores["glove", "spearman"] > 0.5
    assert scores["spine-skipgram", "is_by_category"] > 2 * scores["spine-skipgram", "is_by_category_chance"]
    assert "†" in (finished / "results/tables/interpretability.md").read_text()
    assert (finished / "results/tables/synonym.tex").read_text().startswith(r"\begin{tabular}")
    assert "cut.xml" in (finished / "results/record/damaged.tsv").read_text()
    metadata = lucidvec.load(finished / "results/embeddings/spowv-skipgram/seed-1").metadata
    assert metadata["settings"]["lambda"] == 0.1 and metadata["inputs"][0]["sha256"] and metadata["versions"]["torch"]
    assert "T:101" in lucidvec.load(finished / "results/phenotypes/tiny/skipgram/second_order/seed-1")
    assert re.search(
        r"(?s)Headline scores.*spine-skipgram.*The report is .*index.html", (finished / "printed.txt").read_text()
    )
    assert "cosine of heart and valve" in launch(finished, "why", "heart", "valve")


def test_a_second_run_has_nothing_to_do_on_any_number_of_cores(finished):
    assert "Nothing to be done" in launch(finished, "run", "--cores", "7")
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "1", "--report", "gathered.zip"]
    subprocess.run(command, cwd=finished, check=True, capture_output=True)
    assert b"data/model-0.js" in (finished / "gathered.zip").read_bytes()


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        (("--config", "seed=2"), AFTER_TEXT | {"score_phrase_baseline"}),
        (changed("sources", mirror="data", attempts=2), set()),
        (changed("corpus", memory_mb=900), {"record_run", "write_report"}),
        (
            changed("corpus", corpora={"tiny": {"collocations": {}}}),
            AFTER_TEXT | {"count_pairs", "choose_collocations"},
        ),
        (
            changed("dense", models={"skipgram": {}, "glove": {"x_max": 5}}),
            AFTER_ANY_EMBEDDING | {"train_dense", "categories"},
        ),
        (changed("dense", models={"skipgram": {"window": 5}, "glove": {}}), AFTER_SKIPGRAM | {"train_dense"}),
        (changed("sparse", selection={"probes": 5}), AFTER_ANY_EMBEDDING | {"select_sparse"}),
        (
            changed("categories", sets={"topics": {"min_words": 7}}),
            AFTER_ANY_EMBEDDING | {"categories", "select_sparse"},
        ),
        (changed("interpretability", gamma=2), PRESENTATION | {"score_interpretability"}),
        (changed("similarity", datasets={"other": "data/pairs.tsv"}), PRESENTATION | {"score_similarity"}),
        (changed("classification", folds=5), PRESENTATION | {"score_classification"}),
        (changed("phenotypes", decay=0.5), PRESENTATION | PHENOTYPE_SCORES | {"publish"}),
        (changed("report", title="Other"), {"record_run", "write_report"}),
    ],
    ids=lambda value: value[1][:30] if isinstance(value, tuple) else "",
)
def test_a_change_reruns_exactly_what_depends_on_it(finished, change, rules):
    assert set(pending(finished, *change)) == rules


def test_a_new_grid_value_or_source_adds_one_job(finished):
    grid = changed("sparse", methods={"spine": {}, "spowv": {"grid": {"lambda": ["5e0", 0.2, 0.1]}}})
    assert pending(finished, *grid)["fit_sparse"] == 1
    sources = ["data/texts.tsv", "data/medline.xml.gz", "data/articles"]
    assert pending(finished, *changed("corpus", corpora={"tiny": {"sources": sources}}))["extract"] == 1


def test_changed_code_or_input_reruns_its_stage_and_a_moved_install_nothing(finished, tmp_path):
    for name in ("workflow", "envs", "resources", "Snakefile", "config.yaml"):
        ignored = shutil.ignore_patterns("downloads", "__pycache__")
        shutil.copytree(ROOT / name, tmp_path / name, ignore=ignored) if (ROOT / name).is_dir() else shutil.copy(
            ROOT / name, tmp_path
        )
    moved, spine = (
        {"env": os.environ | {"PYTHONPATH": str(tmp_path / "workflow")}},
        tmp_path / "workflow/lucidvec/sparse/methods/spine.py",
    )
    spine.write_text(spine.read_text() + "# A comment.\n")
    assert pending(finished, **moved) == {}
    spine.write_text(spine.read_text() + "MIN_STEPS = 1\n")
    jobs = pending(finished, **moved)
    assert (
        set(jobs) == AFTER_ANY_EMBEDDING - {"record_run"} | {"fit_sparse", "select_sparse"} and jobs["fit_sparse"] == 1
    )
    copy = shutil.copytree(finished, tmp_path / "copy")
    (copy / "data/pairs.tsv").write_text(tiny.tsv(tiny.pairs()[1:]))
    assert set(pending(copy)) == PRESENTATION | {"score_similarity"}


def test_a_private_experiment_stands_beside_the_first_and_shows_no_words(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    launch(folder, "run", "--config", "experiment=shared", "report={private: true}", "interpretability={gamma: 2}")
    assert pending(folder) == {} and launch(folder, "prune") == ""
    shared = folder / "results/experiments/shared"
    files = [
        path
        for path in (*shared.glob("report/**/*"), *shared.glob("tables/*"))
        if path.is_file() and path.suffix != ".pdf"
    ]
    words = set(re.findall(r"\w+", " ".join(path.read_text().lower() for path in files)))
    corpus_words = {word for topic in tiny.TOPICS.values() for word in topic}
    assert "is_by_category" in words and words & corpus_words == {"memory", "stroke"}  # a column, and SVG's own
    shutil.rmtree(shared)
    assert {path.split("/")[2] for path in launch(folder, "prune", "--delete").split()} == {"interpretability"}
    assert pending(folder) == {}


def test_a_failed_run_prints_the_cause_and_keeps_the_results(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    output = launch(folder, "run", *changed("sparse", methods={"spowv": {"grid": {"lambda": [5]}}}), fails=True)
    assert re.search("error: every fit of spowv collapsed.*Lower lambda", output)
    assert (folder / "results/report/index.html").exists()


def test_runs_killed_in_each_long_stage_end_in_the_same_tables(finished, tmp_path):
    folder, stages = tiny.write(tmp_path, deterministic=True), list(LONG_STAGES)
    while stages:
        run = psutil.Popen(
            [sys.executable, "-m", "lucidvec", "run", "--cores", "1"],
            cwd=folder,
            stderr=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        stage, out = wait_for_stage(run, stages, folder)
        for process in [run, *run.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        run.wait()
        stages.remove(stage)
        assert not out.exists()
    launch(folder, "run")
    assert not list(folder.rglob("*.partial-*"))
    for table in (finished / "results/tables").glob("[!.]*"):
        assert (folder / "results/tables" / table.name).read_bytes() == table.read_bytes(), table.name


def wait_for_stage(run, stages, folder):
    """Stops the first process of one of these stages that is seen before it has put its output in place."""
    while run.poll() is None:
        for child in run.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                command = child.cmdline()
                if command[2:3] == ["lucidvec.step"] and (stage := command[3].rpartition(".")[2]) in stages:
                    out = folder / command[command.index("--out") + 1]
                    while child.is_running():  # step it on until it has begun to write
                        child.suspend()
                        if out.exists() or list(out.parent.glob(".*.partial-*/*")) or child.cpu_times().user > 0.25:
                            return stage, out
                        child.resume()
                        time.sleep(0.002)
        time.sleep(0.02)
    pytest.fail(f"the run ended before {stages}")
