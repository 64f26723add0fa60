"""The record of a run: its settings, the data with checksums, and the versions."""

import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from lucidvec.embedding.store import LIBRARIES
from lucidvec.io.files import checksum, read_json, write_json
from lucidvec.io.tables import write_table
from lucidvec.version import VERSION


def record_run(
    out: Path,
    settings: dict[str, Any],
    fetched: dict[str, tuple[dict[str, Any], list[str]]],
    local: list[str],
    corpora: dict[str, list[str]],
    work: list[str],
) -> None:
    out.mkdir()
    sources, articles = [], []
    for name, (source, folders) in fetched.items():
        records = [read_json(Path(folder, "source.json")) for folder in folders]
        described = {key: source[key] for key in ("version", "licence", "credit")}
        sources.append(
            {"name": name, "origin": records[0]["origin"], "sha256": [r["sha256"] for r in records]} | described
        )
        articles += [(name, *article.values()) for record in records for article in record.get("articles", [])]
    sources += [{"name": path, "origin": "your own", "sha256": checksum(Path(path))} for path in local]
    if articles:
        write_table(["source", "article", "status", "licence", "md5"], articles, out / "pmc_manifest.tsv")
    intakes = {name: [read_json(Path(path, "intake.json")) for path in paths] for name, paths in corpora.items()}
    damaged = [(name, *entry) for name, shards in intakes.items() for shard in shards for entry in shard["damaged"]]
    write_table(["corpus", "article", "cause"], damaged, out / "damaged.tsv")
    sizes = [
        {"corpus": name, **{key: sum(shard[key] for shard in shards) for key in ("documents", "sentences", "tokens")}}
        | {key: sum(len(shard[key]) for shard in shards) for key in ("damaged", "other_files")}
        for name, shards in intakes.items()
    ]
    versions = {"lucidvec": VERSION, "python": platform.python_version()}
    for library in (*LIBRARIES.values(), "pandas", "snakemake"):
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    write_json(
        out / "run.json",
        {"settings": settings, "sources": sources, "corpora": sizes, "versions": versions, "work": work},
    )
