import json
from math import comb, log10
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import services
import tiny
from lucidvec import UserError
from lucidvec.phenotypes.encyclopedia.build import index_shard, merge_index
from lucidvec.phenotypes.encyclopedia.index import Index
from lucidvec.phenotypes.encyclopedia.linker import link
from lucidvec.phenotypes.encyclopedia.represent import represent_phrases
from lucidvec.phenotypes.encyclopedia.settings import Babelfy
from lucidvec.phenotypes.encyclopedia.specificity import most_specific, specificity
from lucidvec.terminology.read import import_ontology

seeds = st.integers(0, 2**32 - 1)


def index_of(folder, *dumps):
    """Index each dump as a part of its own, and merge them."""
    parts = [folder / f"part{n}" for n in range(len(dumps))]
    for dump, part in zip(dumps, parts, strict=True):
        index_shard([dump], None, part, "plain", 0, 1, 500)
    merge_index(parts, folder / "index", 500)
    return folder / "index"


@given(seeds)
def test_specificity_is_scipys_hypergeometric_tail(seed):
    rng = np.random.default_rng(seed)
    size = 10**6
    sample = rng.integers(100, 10**5)
    total = rng.integers(20, 2000)
    found = min(int(total * sample / size) + rng.integers(1, 40), total, sample)
    expected = -np.log10(stats.hypergeom.sf(found - 1, size, total, sample))
    assert specificity(*map(float, (size, sample, total, found))) == pytest.approx(expected, rel=1e-6, abs=1e-6)


def test_specificity_ranks_rightly_where_the_tail_underflows():
    size = 100_000
    sample = 3000
    assert stats.hypergeom.sf(399, size, 500, sample) == 0
    tail = sum(comb(500, k) * comb(size - 500, sample - k) for k in range(400, 501))
    assert specificity(1e5, 3e3, 500.0, 400.0) == pytest.approx(log10(comb(size, sample)) - log10(tail))
    totals = np.float64([500, 600, 500, 9000])
    found = np.float64([400, 400, 450, 200])
    assert most_specific(1e5, 3e3, totals, found, 9).tolist() == [2, 0, 1]


def test_the_cheap_first_pass_loses_no_top_word():
    rng = np.random.default_rng(0)
    totals = np.float64(rng.zipf(1.4, 3000).clip(max=50_000))
    found = np.float64(rng.binomial(totals.astype(int), rng.beta(0.3, 20, 3000)))
    exact = np.array([specificity(1e7, 1e5, t, f) if f > t / 100 else 0 for t, f in zip(totals, found, strict=True)])
    np.testing.assert_allclose(exact[most_specific(1e7, 1e5, totals, found, 25)], np.sort(exact)[::-1][:25])


PAGES = [
    ("Numerical digit", "A numeral in a [[number]]."),
    (
        "Number",
        "Made of a [[numerical digit|digit]], a [[Numerical_digit#Use|digit]] and more [[numerical digit|digits]].",
    ),
    (
        "Finger",
        escape("A [[limb|part]] of the [[hand]].<ref>Cited</ref>{{Infobox|a=Boxed}} [[File:A.png|thumb|Caption]]"),
    ),
    ("Hand", "It has a [[finger|digit]]."),
    ("Contracture", "Shortening, often of a [[finger]] or [[hand]]."),
]


def test_the_linker_disambiguates_by_the_rest_of_the_phrase(file, tmp_path):
    index = Index(index_of(tmp_path, file("w.xml", tiny.export_xml(PAGES, [("Flexion contracture", "Contracture")]))))

    def titles(phrase):
        return list(map(index.title, link(phrase, index).pages))

    assert titles("digit") == ["Numerical digit"]
    assert titles("Flexion contractures of digit") == ["Contracture", "Finger"]
    assert list(map(index.title, link("finger", index).neighbours)) == ["Hand"]
    assert index.counts(index.page("Finger"))[0] == ["a", "part", "of", "the", "hand"]


def test_a_page_counts_once_and_both_dumps_agree(file, tmp_path):
    export = file("w.xml", tiny.export_xml(tiny.wiki_pages()))
    cirrus = file("w.json", tiny.cirrus())
    (tmp_path / "once").mkdir()
    once = Index(index_of(tmp_path / "once", cirrus))
    twice = Index(index_of(tmp_path, cirrus, export))
    assert (once.size(), once.word_count("valve")) == (twice.size(), twice.word_count("valve"))
    assert once.title(once.neighbours(once.page("Valve"))[0]) == "Heart"


@pytest.fixture
def represent_by_babelfy(server, file, tmp_path, monkeypatch):
    """Represents the tiny ontology's phrases through the local server, and returns what was stored."""
    monkeypatch.setenv("BABELNET_KEY", "s3cret")
    import_ontology(file("o.obo", tiny.obo()), tmp_path / "ontology")
    index = index_of(tmp_path, file("w.xml", tiny.export_xml(tiny.wiki_pages())))
    settings = Babelfy(babelfy_url=f"{server.url}/v1", babelnet_url=f"{server.url}/v9")

    def represent():
        represent_phrases(tmp_path / "ontology", index, tmp_path / "out", 50, settings, tmp_path / "cache")
        return json.loads((tmp_path / "out").read_text())

    return represent


def test_babelfy_stops_at_its_quota_and_resumes(server, represent_by_babelfy, tmp_path):
    quota = [30]
    services.add_babelnet(server, "s3cret", quota)
    with pytest.raises(UserError, match=r"daily requests limit.*30 replies so far are cached"):
        represent_by_babelfy()
    quota[0] = 1000
    stored = represent_by_babelfy()
    entry = stored["lists"][stored["phrases"]["Small valve"]]
    assert entry["pages"] == ["Valve"]
    assert set(entry["words"][:2]) == {"valve", "heart"}
    quota[0] = 0
    assert represent_by_babelfy() == stored
    assert quota == [0]
    assert b"s3cret" not in (tmp_path / "cache").read_bytes()


@pytest.mark.parametrize("status", [200, 400, 403])
def test_babelfys_own_message_is_shown_without_the_key(server, represent_by_babelfy, status):
    server.files["/v1/disambiguate"] = lambda query: (status, {"message": f"Wrong language for {query['key']}."})
    with pytest.raises(UserError, match=r'answered: "Wrong language for \(the key\)\."') as raised:
        represent_by_babelfy()
    assert "quota" not in str(raised.value)


def test_a_reply_of_another_shape_is_not_cached(server, represent_by_babelfy):
    server.files["/v1/disambiguate"] = lambda _: (403, {"error": "blocked by a proxy"})
    with pytest.raises(UserError, match="an error page"):
        represent_by_babelfy()
    services.add_babelnet(server, "s3cret", [1000])
    assert represent_by_babelfy()["lists"]
