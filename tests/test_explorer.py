"""The report and its explorer, opened from disk in headless Chromium."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import lucidvec
import tiny
from conftest import rows_of
from workflows import launch

HOSTILE = ["</script>", "__proto__", "=1+1", "<img/src=x>"]
BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not BROWSER, reason="there is no Chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def results(tmp_path_factory, topical):
    folder = tiny.write(
        tmp_path_factory.mktemp("explorer"),
        dense={"models": {"own": "own.txt"}},
        sparse={"dims": 12, "refits": 1, "methods": {"lucid": None}},
        classification=False,
        phenotypes=tiny.CONFIG["phenotypes"] | {"bases": ["own"], "blend_bases": []},
        report={
            "title": "</title><script>alert(1)</script>",
            "words": HOSTILE,
            "heat_map": [HOSTILE, ["$x^$", "lung"]],
        },
    )
    hostile = 2 * topical.matrix[:24].mean(axis=0) + topical.matrix[[0, 30, 60, 90]]
    lucidvec.save(lucidvec.Embedding(HOSTILE + topical.words, np.vstack([hostile, topical.matrix])), folder / "own.txt")
    launch(folder, "run")
    return folder / "results"


@pytest.fixture
def page(results):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        page, problems = browser.new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        page.on("request", lambda r: r.url.startswith((results.as_uri(), "data:", "blob:")) or problems.append(r.url))
        page.goto((results / "report/index.html").as_uri())
        yield page
        browser.close()
        assert problems == []


def visit(page, tab, **fields):
    page.get_by_role("navigation").get_by_role("link", name=tab).click()
    for name, value in fields.items():
        page.locator(f"[name={name}]").fill(value)


def downloaded(page):
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download TSV").click()
    return rows_of(download.value.path().read_text())


def test_the_report_shows_words_as_text(page, results):
    expect(page.get_by_role("heading", level=1)).to_have_text("</title><script>alert(1)</script>")
    expect(page.get_by_role("columnheader", name="</script>")).to_be_visible()
    assert {path.suffix for path in results.glob("report/figures/heat_map.*")} == {".svg", ".pdf"}


@pytest.mark.parametrize("word", HOSTILE[:3])
def test_a_search_agrees_with_the_library(page, results, word):
    visit(page, "Word", q=word)
    rows, model = downloaded(page), lucidvec.load(results / "embeddings/own/seed-1")
    found = [
        (row["item"], float(row["value"])) for row in rows if (row["embedding"], row["kind"]) == ("own", "neighbour")
    ]
    assert found == [
        ("'" * other.startswith("=") + other, pytest.approx(cosine, abs=1e-3))
        for other, cosine in model.most_similar(word)
    ]
    page.reload()
    expect(page.locator("[name=q]")).to_have_value(word)


def test_an_unknown_word_gets_suggestions(page):
    visit(page, "Word", q="constructor")
    expect(page.get_by_role("status")).to_contain_text("is not among")
    page.locator("[name=q]").fill("asthmaa")
    page.get_by_role("status").get_by_role("link", name="asthma").press("Enter")
    expect(page.locator(".card")).to_have_count(2)


def test_dimensions_are_searched_and_opened(page, results):
    visit(page, "Dimensions", q="kidney")
    best = downloaded(page)[0]
    page.locator("#results td a").first.click()
    expect(page.locator(".card").first).to_contain_text("kidney")
    expect(page.locator(".card").nth(1)).to_contain_text("another seed")
    words = lucidvec.load(results / "embeddings/lucid-own/seed-1").dimension_words(int(best["dimension"]), 999)
    assert [float(row["value"]) for row in downloaded(page)] == pytest.approx([value for _, value in words], abs=1e-3)


def test_the_shares_of_a_comparison_sum_to_the_cosine(page, results):
    visit(page, "Compare", a="=1+1", b="valve")
    shares = [float(row["share"]) for row in downloaded(page) if row["embedding"] == "lucid-own"]
    assert sum(shares) == pytest.approx(
        lucidvec.load(results / "embeddings/lucid-own/seed-1").similarity("=1+1", "valve"), abs=1e-3
    )


def test_the_heat_map_and_phenotypes(page):
    visit(page, "Heat map", sort="Cardiac valve", also="lung, qqzz")
    values = [float(row["Cardiac valve"]) for row in downloaded(page) if row["embedding"] == "own"]
    assert values == sorted(values, reverse=True)
    expect(page.locator("canvas")).to_have_count(4)
    visit(page, "Phenotypes", q="valve small")
    expect(page.locator(".card").first).to_contain_text("Valve")
    assert downloaded(page)[0]["words"].split().count("valve") == 1
