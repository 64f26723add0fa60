"""The download jobs. Each makes a folder of `files` and a record of where they came from."""

import os
import shutil
import subprocess
import sys
import zipfile
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any

from lucidvec.errors import UserError
from lucidvec.io.files import checksum, copy_folder, files_in, only_file, read_json, reading, write_json
from lucidvec.io.http import Client, Digests, NotFoundError, checksum_fault
from lucidvec.io.settings import Network
from lucidvec.sources import listings, pmc
from lucidvec.sources.settings import Checked, Hpo, Member, Ncit, Pmc, Pubmed, Single, Umls, Url, Wheel, Wikipedia

UMLS_KEY_VARIABLE = "UMLS_API_KEY"


def _digests(source: Checked) -> dict[str, str | None]:
    return {"sha256": source.sha256, "md5": source.md5}


def _partials(record: Path) -> Path:
    return record.parent / ".partial"


def _record(record: Path, files: Path, **facts: Any) -> None:
    listed = {file.name: checksum(file) for file in sorted(files.iterdir())}
    write_json(record, {"fetched": datetime.now(UTC).date().isoformat(), "sha256": listed} | facts)
    shutil.rmtree(_partials(record), ignore_errors=True)


def _copied_from_mirror(*outputs: tuple[Path, Path]) -> bool:
    """A mirror may be a copy of another run's `resources/downloads`. Each output is (draft, final place)."""
    mirror = Network.current().mirror
    originals = [Path(mirror or "", *place.parts[2:]) for _, place in outputs]
    if not (mirror and all(path.exists() for path in originals)):
        return False
    for original, (draft, _) in zip(originals, outputs, strict=True):
        if original.is_dir():
            copy_folder(original, draft)
        else:
            shutil.copyfile(original, draft)
    return True


def download(source: Single, out: Path, record: Path) -> None:
    client = Client()
    out.mkdir()
    if isinstance(source, Wheel):
        origin = f"{source.package}=={source.version}"
        if not client.from_mirror(f"{source.package.replace('-', '_')}-{source.version}-*.whl", out, _digests(source)):
            _pip_download(origin, out)
            _verify(out, source, origin)
    elif isinstance(source, Umls):
        origin = _download_umls(source, client, out, _partials(record))
    else:
        origin = _download_first_found(_addresses(source), client, out, _partials(record), _digests(source))
    _record(record, out, origin=origin.partition("?")[0])


def _file_name(url: str) -> str:
    return PurePosixPath(url.partition("?")[0]).name.lstrip(".") or "download"


def _addresses(source: Url | Hpo | Ncit) -> list[str]:
    """The places where a source's file may lie, likeliest first."""
    if isinstance(source, Url):
        return [source.url]
    url, version = source.url, source.version
    if isinstance(source, Hpo):
        return [f"{url}/hp.obo" if version == "latest" else f"{url}/hp/releases/{version}/hp.obo"]
    if version == "latest":
        return [f"{url}/Thesaurus.FLAT.zip"]
    # NCI files a release in its archive, and later moves it into a folder for its year.
    name = f"Thesaurus_{version}.FLAT.zip"
    by_year = f"{url}/archive/20{version[:2]}/{version}_Release"
    return [
        f"{url}/archive/{version}_Release/{name}",
        f"{by_year}/{name}",
        f"{by_year}/Thesaurus.FLAT.zip",
        f"{url}/{name}",
    ]


def _download_first_found(addresses: list[str], client: Client, out: Path, partials: Path, digests: Digests) -> str:
    """Download from the first address that has the file, and return that address."""
    name, errors = _file_name(addresses[0]), []
    for address in addresses:
        try:
            client.download(address, out / name, partials, digests)
        except NotFoundError as error:
            errors.append(error)
        else:
            return address
    raise errors[0]


def _pip_download(requirement: str, folder: Path) -> None:
    """pip honours the user's own index settings, and runs no code of a wheel."""
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    if subprocess.run([*command, "--dest", str(folder), requirement], stdout=sys.stderr).returncode:
        raise UserError(f"pip could not download {requirement}. Check the network, or put the wheel in sources.mirror.")


def _download_umls(source: Umls, client: Client, out: Path, partials: Path) -> str:
    pattern = f"umls-{'*' if source.version == 'latest' else source.version}-metathesaurus-full.zip"
    if client.from_mirror(pattern, out, _digests(source)):
        return only_file(out).name
    if not os.environ.get(UMLS_KEY_VARIABLE):
        raise UserError(f"UMLS needs a key. Set {UMLS_KEY_VARIABLE}, or use the open `ncit` categories.")
    query = {"releaseType": "umls-metathesaurus-full-subset"} | (
        {"current": "true"} if source.version == "latest" else {}
    )
    releases = [
        r for r in client.json(f"{source.url}/releases", query) if source.version in ("latest", r["releaseVersion"])
    ]
    if not releases:
        raise UserError(f"UMLS has no release {source.version}. Check the source's version.")
    address = str(releases[0]["downloadUrl"])
    parameters = {"url": address, "apiKey": os.environ[UMLS_KEY_VARIABLE]}
    client.download(f"{source.url}/download", out / _file_name(address), partials, _digests(source), parameters)
    return address


def _verify(folder: Path, source: Checked, name: str) -> None:
    files = files_in(folder)
    if fault := checksum_fault(files[0] if len(files) == 1 else folder, _digests(source)):
        raise UserError(f"{name}: {fault}. It is not the pinned data; check where it came from.")


def unpack(archive: Path, source: Member, out: Path, record: Path) -> None:
    """Members are written under their last name alone, so none can land outside the folder."""
    out.mkdir()
    with reading(only_file(archive)), zipfile.ZipFile(only_file(archive)) as content:
        names = [
            entry.filename
            for entry in content.infolist()
            if fnmatch(entry.filename, source.member) and not entry.is_dir()
        ]
        if not names or len(set(map(_file_name, names))) < len(names):
            raise UserError(
                f"'{source.member}' matches nothing in {source.archive}, or files of one name. Mend `member`."
            )
        for name in names:
            with content.open(name) as member, (out / _file_name(name)).open("wb") as copy:
                shutil.copyfileobj(member, copy)
    _verify(out, source, source.member)
    _record(record, out, origin=f"{source.member} in {only_file(archive).name}")


def list_collection(source: Pmc | Pubmed | Wikipedia, ids: list[Path], out: Path, place: Path) -> None:
    """`place` is where the listing will lie, which is also where a mirror has it."""
    if _copied_from_mirror((out, place)):
        return
    if isinstance(source, Pmc):
        listing = pmc.list_articles(source, ids, _partials(place))
    else:
        listing = listings.list_pubmed(source) if isinstance(source, Pubmed) else listings.list_wikipedia(source)
    if not listing["items"]:
        raise UserError(f"the {source.kind} source lists nothing. Check its settings.")
    write_json(out, listing)


def download_shard(listing: Path, source: Pmc | Pubmed | Wikipedia, shard: int, out: Path, record: Path) -> None:
    if _copied_from_mirror((out, record.parent / out.name), (record, record)):
        return
    listed, client = read_json(listing), Client()
    items = listed["items"][shard :: source.shards]
    out.mkdir()
    if isinstance(source, Pmc):
        quota = None if source.sample is None else len(range(shard, source.sample, source.shards))
        manifest = pmc.fetch_articles(items, quota, source, out / "articles.tar.gz", _partials(record))
        _record(record, out, origin=listed["origin"], articles=manifest)
        return
    _partials(record).mkdir(parents=True, exist_ok=True)
    for item in items:  # finished files wait beside the unfinished, so a retried job keeps them
        kept = _partials(record) / _file_name(item["url"])
        if not kept.exists():
            client.download(item["url"], kept, kept.parent, listings.digests(item, client))
    for item in items:
        shutil.move(_partials(record) / _file_name(item["url"]), out)
    _record(record, out, origin=listed["origin"])
