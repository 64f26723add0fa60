"""PMC Open Access from its bucket: choosing articles, and packing them into shards."""

import csv
import hashlib
import json
import random
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit
from xml.etree import ElementTree

from lucidvec.compute.progress import say, track
from lucidvec.errors import UserError
from lucidvec.io.files import atomic, read_json, read_lines, write_json
from lucidvec.io.http import Client, NotFoundError, TransientError
from lucidvec.sources.pmc_search import search
from lucidvec.sources.settings import Pmc

INVENTORY = "inventory-reports/pmc-oa-opendata/metadata/"
SPARES = 50  # candidates listed per sampled article, since only its metadata tells whether it may be used
BATCH = 256


def list_articles(source: Pmc, ids: list[Path], partials: Path) -> dict[str, Any]:
    """Each item is a PMCID's number, then its versions where they are known."""
    versions: dict[int, str]
    if ids:
        origin, versions = ids[0].name, dict.fromkeys(_read_ids(ids[0]), "")
    elif source.query:
        origin, versions = f"the search {source.query}", dict.fromkeys(search(source.query, source.search_url), "")
    else:
        origin, versions = _inventory(source.url, partials)
    numbers = sorted(versions)
    if source.sample:
        numbers = random.Random(source.seed).sample(numbers, min(len(numbers), SPARES * source.sample))
    return {"origin": f"{source.url}, {origin}", "items": [f"{number}{versions[number]}" for number in numbers]}


def _read_ids(path: Path) -> Iterator[int]:
    lines = [(number, line.strip(' \t",;')) for number, line in enumerate(read_lines(path), 1)]
    for number, line in (entry for entry in lines if entry[1]):
        if found := re.fullmatch(r"(?:PMC)?(\d+)(\.\d+)?", line, re.IGNORECASE):
            yield int(found[1])
        elif number > 1 or re.search(r"\d", line):  # the first line may be a header
            raise UserError(f"{path}, line {number}: '{line[:40]}' is not a PMCID. Give one, such as PMC13901, a line.")


def _folders(client: Client, url: str, prefix: str) -> Iterator[str]:
    def parse(reply: bytes) -> tuple[list[str], str | None]:
        page = ElementTree.fromstring(reply)
        if not page.tag.endswith("ListBucketResult"):
            raise ValueError
        folders = [found.text or "" for found in page.findall("{*}CommonPrefixes/{*}Prefix")]
        return folders, page.findtext("{*}NextContinuationToken")

    query = {"list-type": "2", "prefix": prefix, "delimiter": "/"}
    while True:
        folders, token = client.get(f"{url}/", parse, query)
        yield from folders
        if not token:
            return
        query["continuation-token"] = token


def _inventory(url: str, partials: Path) -> tuple[str, dict[int, str]]:
    client = Client()
    for folder in sorted((f for f in _folders(client, url, INVENTORY) if f[len(INVENTORY)].isdigit()), reverse=True):
        try:
            manifest = client.json(f"{url}/{folder}manifest.json")
        except NotFoundError:  # still being written
            continue
        key_column = [name.strip() for name in manifest["fileSchema"].split(",")].index("Key")
        versions: dict[int, str] = defaultdict(str)
        for file in track(manifest["files"], "inventory files"):
            part = partials / Path(file["key"]).name
            client.download(f"{url}/{file['key']}", part, partials, {"md5": file.get("MD5checksum")})
            for row in filter(None, csv.reader(read_lines(part))):
                if found := re.fullmatch(r"metadata/PMC(\d+)\.(\d+)\.json", unquote(row[key_column])):
                    versions[int(found[1])] += f" {found[2]}"
            part.unlink()
        return folder, versions
    raise UserError(f"{url} has no inventory. Check the source's `url`.")


def fetch_articles(
    items: list[str], quota: int | None, source: Pmc, archive: Path, partials: Path
) -> list[dict[str, str]]:
    """Pack the first `quota` usable articles, and return what became of every one tried."""
    manifest: list[dict[str, str]] = []
    fetch, client, kept = partial(_fetch, source=source, folder=partials), Client(), 0
    with (
        ThreadPoolExecutor(client.network.connections) as pool,
        tarfile.open(archive, "w:gz", compresslevel=3) as packed,
    ):
        while batch := items[len(manifest) :][: BATCH if quota is None else min(BATCH, quota - kept)]:
            for entry in pool.map(partial(fetch, client), batch):
                manifest.append(entry)
                if entry["status"] == "kept":
                    packed.add(partials / f"{entry['article']}.xml", f"{entry['article']}.xml")
                    kept += 1
            say(f"{kept:,} articles kept of {len(manifest):,} tried")
    if quota and kept < quota:
        say(f"only {kept:,} of the {quota:,} articles asked for could be had")
    return manifest


def _fetch(client: Client, item: str, source: Pmc, folder: Path) -> dict[str, str]:
    """The outcome is written last, so a job that is run again fetches only what is missing."""
    outcome = folder / f"{item.split()[0]}.json"
    if not outcome.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with atomic(outcome) as draft:
            write_json(draft, _fetch_best_version(client, item, source, folder))
    entry: dict[str, str] = read_json(outcome)
    return entry


def _fetch_best_version(client: Client, item: str, source: Pmc, folder: Path) -> dict[str, str]:
    number, *versions = item.split()
    versions = versions or [
        name.rstrip("/").rpartition(".")[2] for name in _folders(client, source.url, f"PMC{number}.")
    ]
    entry = {"article": f"PMC{number}", "status": "not in the bucket", "licence": "", "md5": ""}
    for version in sorted(map(int, versions), reverse=True):
        name = f"PMC{number}.{version}"
        try:
            facts = client.get(f"{source.url}/metadata/{name}.json", json.loads)
            entry |= {"article": name, "licence": facts.get("license_code") or ""}
            if facts.get("is_retracted"):
                return entry | {"status": "retracted"}
            if facts.get("is_historical_ocr"):  # its body is one block of raw OCR, with no paragraphs
                return entry | {"status": "scanned"}
            if not (facts.get("is_pmc_openaccess") and facts.get("xml_url")):
                entry["status"] = "not open access"
                continue
            if source.licences is not None and entry["licence"].upper() not in map(str.upper, source.licences):
                return entry | {"status": "other licence"}
            address = urlsplit(facts["xml_url"])
            md5 = parse_qs(address.query).get("md5", [""])[0]
            (folder / f"{name}.xml").write_bytes(client.get(source.url + address.path, partial(_checked, md5=md5)))
            return entry | {"status": "kept", "md5": md5}
        except NotFoundError:
            entry["status"] = "withdrawn"
    return entry


def _checked(xml: bytes, md5: str) -> bytes:
    if md5 and hashlib.md5(xml).hexdigest() != md5:
        raise TransientError("its md5 checksum is wrong")
    return xml
