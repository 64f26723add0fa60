"""Finding what lucidvec 0.1.0 downloaded, so that an upgrade fetches nothing again and keeps its pinned listings."""

import json
from pathlib import Path
from typing import Any

from lucidvec.io.files import fingerprint
from lucidvec.pipeline.paths import DOWNLOADS
from lucidvec.sources.settings import Collection, Member, Pmc, SourcesSection


def earlier_download(section: SourcesSection, name: str, shard: int = 0) -> str | None:
    """The folder of files that it left for a source, or for one shard of a collection."""
    source = section.declared[name]
    if isinstance(source, Collection):
        what = _described(source) | {"shards": source.shard_count}
        folder = _place(f"shards/{name}", {"listing": _listing(source, name)}, source=what, shard=shard)
        found = earlier_listing(section, name) and _here_or_mirrored(f"{folder}/source.json", section.mirror)
        return f"{Path(found).parent}/files" if found else None
    folder = _single(section, name)
    return f"{folder}/files" if Path(folder, "source.json").exists() and Path(folder, "files").exists() else None


def earlier_listing(section: SourcesSection, name: str) -> str | None:
    """Its listing of a collection, unless the user's file of ids has changed since."""
    source = section.declared[name]
    assert isinstance(source, Collection)
    found = _here_or_mirrored(_listing(source, name), section.mirror)
    is_outdated = found and any(Path(ids).stat().st_ctime > Path(found).stat().st_ctime for ids in _ids(source))
    return None if is_outdated else found


def _single(section: SourcesSection, name: str) -> str:
    source = section.declared[name]
    if not isinstance(source, Member):
        return _place(f"files/{name}", {}, source=_described(source))
    # A member of the user's own archive gets a place that does not exist, since unpacking again costs little.
    archive = f"{_single(section, source.archive)}/files" if source.archive in section.declared else ""
    return _place(f"members/{name}", {"archive": archive}, source=_described(source))


def _listing(source: Collection, name: str) -> str:
    return _place(f"listings/{name}", {"ids": _ids(source)}, source=_described(source))


def _ids(source: Collection) -> list[str]:
    return [str(Path(source.ids).expanduser())] if isinstance(source, Pmc) and source.ids else []


def _described(source: Any) -> dict[str, Any]:
    return dict(source.model_dump(mode="json", exclude={"licence", "credit"}))


def _place(folder: str, inputs: dict[str, Any], **arguments: Any) -> str:
    """A download's path, by that release's fingerprint."""
    folder = f"{DOWNLOADS}/{folder}"
    stamps = [None for paths in inputs.values() for _ in ([paths] if isinstance(paths, str) else paths)]
    return f"{folder}/{fingerprint([folder, inputs, json.dumps(arguments, sort_keys=True), None, stamps])}"


def _here_or_mirrored(path: str, mirror: str | None) -> str | None:
    places = [Path(path), *([Path(mirror, Path(path).relative_to(DOWNLOADS))] if mirror else [])]
    return next((str(place) for place in places if place.exists()), None)
