"""What a run says that it will take, and what its jobs ask of a scheduler."""

import re
import shutil
from types import SimpleNamespace

import pytest

import tiny
from conftest import ROOT
from lucidvec.pipeline import costs, estimate
from lucidvec.pipeline.resources import expected
from lucidvec.sources.settings import Pmc, Pubmed, Url
from workflows import dotted, jobs_in, snakemake


def test_a_paper_preset_is_planned_with_an_estimate_that_sums_its_jobs(tmp_path):
    printed = snakemake(tmp_path, "-n", "--configfile", ROOT / "resources/presets/paper-sparse.yaml")
    jobs = jobs_in(printed)
    assert (jobs["extract"], jobs["shuffle"], jobs["fit_sparse_batch"]) == (256, 32, 2)
    hours, gigabytes = re.search(r"Estimate.*: ([\d.]+) core-hours, (\d+) GB", printed).groups()
    assert float(hours) == pytest.approx(sum(map(int, re.findall(r"core_seconds=(\d+)", printed))) / 3600, abs=0.1)
    assert int(gigabytes) == pytest.approx(sum(map(int, re.findall(r"written_mb=(\d+)", printed))) / 1000, abs=1)
    assert 20 < float(hours) < 200 and 100 < int(gigabytes) < 500


def test_a_short_run_has_no_estimate_and_a_grid_that_cannot_be_batched_is_refused(tmp_path):
    folder = tiny.write(tmp_path)
    assert "Estimate" not in snakemake(folder, "-n")
    refused = snakemake(folder, "-n", *dotted("sparse.methods.spowv.batched=true"), fails=True)
    assert "sparse.methods.spowv.batched: only SPINE" in refused
    uneven = dotted("sparse.methods.spine.batched=true", "sparse.methods.spine.grid.batch=[8, 16]")
    assert "spine.grid.batch: the fits of a batch can differ only in" in snakemake(folder, "-n", *uneven, fails=True)


def test_the_size_of_a_source_is_known_unless_it_is_a_search_or_one_download(file):
    assert costs.text_of(Pmc(sample=1_400_000)).million_tokens == pytest.approx(6000, rel=0.05)
    assert costs.text_of(Pubmed()).million_tokens == pytest.approx(4000, rel=0.05)
    assert costs.text_of(Pmc(query="asthma")).million_tokens == costs.text_of(Url(url="x")).million_tokens == 0
    assert costs.text_of(file("a.txt", "fever " * 1000)) == costs.Text(0.001)
    assert costs.text_of(file("pubmed26n0001.XML.gz", "x" * 13_000)) == costs.Text(0.001, is_markup=True)


def test_a_request_for_time_follows_the_work_the_threads_and_the_attempt():
    runtime = expected(lambda seconds: costs.Cost(seconds), unknown_minutes=240)["runtime"]
    assert (runtime(0, threads=1, attempt=1), runtime(0, threads=1, attempt=3)) == (240, 960)
    assert runtime(36_000, threads=1, attempt=1) > runtime(36_000, threads=16, attempt=1) > 36_000 / 60 / 16


@pytest.mark.parametrize(("free_gb", "warns"), [(10, True), (100, False)])
def test_a_disk_that_is_too_small_is_named(monkeypatch, capsys, free_gb, warns):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free_gb * 1e9))
    resources = {"core_seconds": 7200, "written_mb": 25_000}
    estimate.announce_cost(
        2 * [SimpleNamespace(rule=SimpleNamespace(name="a", resources=resources), resources=resources)]
    )
    printed = capsys.readouterr().err
    assert "4.0 core-hours, 50 GB" in printed and ("only 10 GB free" in printed) == warns
