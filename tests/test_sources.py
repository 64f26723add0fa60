"""The download jobs, against a local server."""

import hashlib
import io
import json
import tarfile
import traceback
import zipfile

import pytest

import services
import tiny
from lucidvec import UserError
from lucidvec.io import expansion
from lucidvec.sources import fetch, pmc_search
from lucidvec.sources.settings import Hpo, Member, Ncit, Pmc, Pubmed, Umls, Url, Wheel, Wikipedia

BODY = bytes(range(256)) * 2000
SHA256 = hashlib.sha256(BODY).hexdigest()


def download(source, folder):
    """Run the download job into a new folder, and return its file's bytes."""
    folder.mkdir(exist_ok=True)
    out = folder / f"files{len(list(folder.iterdir()))}"
    fetch.download(source, out, folder / "source.json")
    return next(out.iterdir()).read_bytes()


def collect(source, folder, ids=()):
    """List a collection and fetch all its shards. Returns their records and files."""
    fetch.list_collection(source, list(ids), folder / "listing", folder / "listing")
    for shard in range(source.shard_count):
        (folder / str(shard)).mkdir()
        fetch.download_shard(
            folder / "listing", source, shard, folder / f"{shard}/files", folder / f"{shard}/source.json"
        )
    return [json.loads(path.read_text()) for path in folder.glob("*/source.json")], sorted(folder.glob("*/files/*"))


def test_a_download_resumes_and_obeys_retry_after(server, tmp_path):
    server.files["/f"], server.faults["/f"] = BODY, [503, "cut", 429]
    assert download(Url(url=f"{server.url}/f", sha256=SHA256), tmp_path) == BODY
    assert server.requests[-1]["range"].startswith("bytes=1")
    assert server.requests[-1]["time"] - server.requests[-2]["time"] >= 1


@pytest.mark.parametrize("later", [BODY, BODY[::-1]], ids=["same", "changed"])
def test_a_later_job_resumes_unless_the_file_has_changed(server, tmp_path, later):
    server.files["/f"], server.faults["/f"] = BODY, ["cut", 503, 503, 503]
    with pytest.raises(UserError, match="in 4 tries: status 503"):
        download(source := Url(url=f"{server.url}/f"), tmp_path)
    server.files["/f"] = later
    assert download(source, tmp_path) == later and server.requests[-1]["range"]


@pytest.mark.parametrize(
    ("fault", "message"), [("page", "error page"), ("garbled", f"checksum is .*, not {SHA256}"), (None, "404")]
)
def test_wrong_content_is_refused(server, tmp_path, fault, message):
    server.files["/f"], server.faults["/f"] = fault and BODY, [fault] * 4
    with pytest.raises(UserError, match=message):
        download(Url(url=f"{server.url}/f", sha256=SHA256), tmp_path)
    assert not list(tmp_path.glob("files*/*"))


def test_the_mirror_comes_before_the_network_and_is_checked_too(server, tmp_path, file, monkeypatch):
    for name in ("deep/f", "some_package-1.0-py3-none-any.whl"):
        file(f"mirror/{name}", BODY)
    monkeypatch.setenv("LUCIDVEC_NETWORK", json.dumps({"mirror": str(tmp_path / "mirror")}))
    assert download(Url(url=f"{server.url}/f", sha256=SHA256), tmp_path / "a") == BODY
    assert download(Wheel(package="some-package", version="1.0", sha256=SHA256), tmp_path / "b") == BODY
    with pytest.raises(UserError, match=r"in sources\.mirror: its sha256"):
        download(Url(url=f"{server.url}/f", sha256="0" * 64), tmp_path / "c")
    assert not server.requests


def test_a_member_never_lands_outside_its_folder(file, tmp_path):
    archive = file("a/b/in.zip", tiny.zipped({"../../x.txt": "x"}))
    fetch.unpack(archive, Member(archive="in", member="*.txt"), archive.parent / "out", archive.parent / "record")
    assert list(tmp_path.rglob("x.txt")) == [archive.parent / "out/x.txt"]


@pytest.mark.parametrize("sizes", [[2**21], [2**19] * 4], ids=["one member", "members together"])
def test_members_that_expand_too_far_are_refused(file, tmp_path, monkeypatch, sizes):
    monkeypatch.setattr(expansion, "FREE_BYTES", 2**20)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        for number, size in enumerate(sizes):
            archive.writestr(f"{number}.txt", b" " * size)
    source = Member(archive="in", member="*.txt")
    with pytest.raises(UserError, match=r"in\.zip expands to more than 500 times"):
        fetch.unpack(file("in.zip", buffer.getvalue()), source, tmp_path / "out", tmp_path / "record")
    assert sum(path.stat().st_size for path in tmp_path.glob("out/*")) <= 2**20


@pytest.mark.parametrize(
    "path",
    [
        "archive/22.11d_Release/Thesaurus_22.11d.FLAT.zip",
        "archive/2022/22.11d_Release/Thesaurus_22.11d.FLAT.zip",
        "archive/2022/22.11d_Release/Thesaurus.FLAT.zip",
        "Thesaurus_22.11d.FLAT.zip",
    ],
)
def test_a_pinned_nci_thesaurus_is_found_wherever_it_is_filed(server, tmp_path, path):
    server.files["/Thesaurus.FLAT.zip"] = b"PK current"
    server.files[f"/{path}"] = b"PK pinned"
    assert download(Ncit(version="22.11d", url=server.url), tmp_path) == b"PK pinned"
    assert json.loads((tmp_path / "source.json").read_text())["origin"] == f"{server.url}/{path}"


def test_the_current_nci_thesaurus_never_stands_in_for_a_pinned_one(server, tmp_path):
    server.files["/Thesaurus.FLAT.zip"] = b"PK current"
    assert download(Ncit(url=server.url), tmp_path) == b"PK current"
    with pytest.raises(UserError, match=r"archive/22\.11d_Release/.* status 404"):
        download(Ncit(version="22.11d", url=server.url), tmp_path)


def test_any_hpo_release(server, tmp_path):
    server.files["/hp/releases/2024-01-16/hp.obo"] = b"format-version: 1.2"
    assert download(Hpo(version="2024-01-16", url=server.url), tmp_path) == b"format-version: 1.2"


def test_the_umls_key_reaches_no_message_or_record(server, tmp_path, monkeypatch, capsys):
    services.add_umls(server, "s3cret")
    source = Umls(url=server.url)
    with pytest.raises(UserError, match="Set UMLS_API_KEY"):
        download(source, tmp_path)
    monkeypatch.setenv("UMLS_API_KEY", key := "s3cret")
    server.faults["/download"] = ["cut"] * 4
    with pytest.raises(UserError) as caught:
        download(source, tmp_path)
    assert download(source, tmp_path).startswith(b"PK")
    assert key not in "".join(
        [*traceback.format_exception(caught.value), *capsys.readouterr(), (tmp_path / "source.json").read_text()]
    )


def test_all_of_pmc_with_its_filters(server, tmp_path):
    services.add_pmc(server, 8)
    server.faults |= {"/": ["page"], "/PMC6.1/PMC6.1.xml": ["garbled", "cut"], "/metadata/PMC7.1.json": [503]}
    records, shards = collect(Pmc(url=server.url, shards=2, licences=["cc by"]), tmp_path)
    assert {entry["article"]: entry["status"] for record in records for entry in record["articles"]} == {
        "PMC1.1": "retracted",
        "PMC2.1": "other licence",
        "PMC3.1": "not open access",
        "PMC4.1": "withdrawn",
    } | dict.fromkeys(kept := ["PMC5.10", "PMC6.1", "PMC7.1", "PMC8.1"], "kept")
    with tarfile.open(shards[0]) as first, tarfile.open(shards[1]) as second:
        assert sorted(first.getnames() + second.getnames()) == [f"{name}.xml" for name in kept]
        assert second.extractfile("PMC6.1.xml").read() == server.files["/PMC6.1/PMC6.1.xml"]


def test_a_pmc_sample_is_seeded_and_full(server, tmp_path):
    services.add_pmc(server)
    samples = []
    for number, seed in enumerate((1, 1, 2)):
        (tmp_path / str(number)).mkdir()
        records, _ = collect(Pmc(url=server.url, shards=2, sample=9, seed=seed), tmp_path / str(number))
        samples.append({e["article"] for record in records for e in record["articles"] if e["status"] == "kept"})
    assert samples[0] == samples[1] != samples[2] and list(map(len, samples)) == [9, 9, 9]


def test_scanned_articles_are_left_out_and_the_sample_is_still_full(server, tmp_path):
    services.add_pmc(server, 16, scanned=range(9, 17))
    (record,), (shard,) = collect(Pmc(url=server.url, shards=1, sample=5), tmp_path)
    with tarfile.open(shard) as archive:
        assert set(archive.getnames()) == {"PMC2.1.xml", "PMC5.10.xml", "PMC6.1.xml", "PMC7.1.xml", "PMC8.1.xml"}
    assert "scanned" in {entry["status"] for entry in record["articles"]}


def test_a_sample_smaller_than_its_shards_draws_on_every_candidate(server, tmp_path):
    services.add_pmc(server, 8)
    _, shards = collect(Pmc(url=server.url, shards=16, sample=1, licences=["CC BY-NC"]), tmp_path)
    with tarfile.open(*shards) as archive:
        assert archive.getnames() == ["PMC2.1.xml"]


def test_pmc_by_a_list_of_ids(server, tmp_path, file):
    services.add_pmc(server)
    (record,), _ = collect(
        Pmc(url=server.url, shards=1), tmp_path, [file("ids", "PMCID\r\npmc5\r\n\r\n1\r\nPMC99\r\n")]
    )
    assert [(e["article"], e["status"]) for e in record["articles"]] == [
        ("PMC1.1", "retracted"),
        ("PMC5.10", "kept"),
        ("PMC99", "not in the bucket"),
    ]


def test_a_search_goes_past_the_cap_within_the_rate_limit(server):
    services.add_search(server, 25_000)
    server.faults["/esearch.fcgi"] = ["page"]
    assert pmc_search.search("asthma", server.url) == set(range(1, 25_001))
    times = [request["time"] for request in server.requests]
    assert times[-1] - times[0] > (len(times) - 3) // 3 - 0.5


def test_the_pubmed_baseline_is_read_from_its_listing(server, tmp_path):
    services.add_pubmed(server)
    server.faults["/baseline/pubmed27n0003.xml.gz"] = ["garbled"]
    _, files = collect(Pubmed(url=f"{server.url}/baseline", files=2, shards=2), tmp_path)
    assert [path.read_bytes() for path in files] == [server.files[f"/baseline/pubmed27n000{n}.xml.gz"] for n in (2, 3)]


@pytest.mark.parametrize(
    ("dump", "name"),
    [("cirrus", "enwiki_content-20261201-00000.json.bz2"), ("export", "enwiki-2026-11-01-p1p99.xml.bz2")],
)
def test_the_newest_complete_wikipedia_dump_is_taken(server, tmp_path, dump, name):
    services.add_wikipedia(server)
    assert [path.name for path in collect(Wikipedia(url=server.url, dump=dump, shards=1), tmp_path)[1]] == [name]
