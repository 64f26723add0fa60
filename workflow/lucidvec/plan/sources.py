"""The jobs that fetch what a config names. Nothing is fetched that no job needs."""

from pathlib import Path

from lucidvec.errors import UserError, suggest
from lucidvec.io.files import files_in, fingerprint
from lucidvec.plan.jobs import DOWNLOADS, Jobs
from lucidvec.sources.settings import Collection, Member, Pmc, Source


class Sources:
    def __init__(self, declared: dict[str, Source], jobs: Jobs) -> None:
        self._declared, self._jobs = declared, jobs
        self.fetched: dict[str, list[str]] = {}  # by name, each shard's folder
        self.local: set[str] = set()

    def shards(self, source: str, key: str) -> list[str]:
        """The paths that a source's name or path stands for. `key` says where the config names it."""
        if source not in self._declared:
            return [self._local(source, key)]
        if source not in self.fetched:
            self.fetched[source] = self._fetch(source)
        return [f"{folder}/files" for folder in self.fetched[source]]

    def one(self, source: str, key: str) -> str:
        paths = self.shards(source, key)
        if len(paths) > 1:
            raise UserError(
                f"{key}: '{source}' comes in {len(paths)} shards, where one is needed. Give it `shards: 1`."
            )
        return paths[0]

    def _local(self, source: str, key: str) -> str:
        path = Path(source).expanduser()
        if not (source and path.exists()):
            hint = "Check the path." if path.suffix or "/" in source else suggest(source, self._declared)
            raise UserError(f"{key}: '{source}' is neither a file, a folder nor a declared source. {hint}")
        if "{" in source or "}" in source:
            raise UserError(f"{key}: Snakemake takes the braces in '{source}' for wildcards. Rename it.")
        text = f"./{path}" if source.startswith("-") else str(path)
        if path.is_dir() and text not in self._jobs.stamps:
            facts = [
                (file.relative_to(path), file.stat().st_size, int(file.stat().st_mtime)) for file in files_in(path)
            ]
            self._jobs.stamps[text] = fingerprint(facts)
        self.local.add(text)
        return text

    def _fetch(self, name: str) -> list[str]:
        source, key = self._declared[name], f"sources.declared.{name}"
        what = source.model_dump(exclude={"licence", "credit"})
        if isinstance(source, Member):
            if isinstance(self._declared.get(source.archive), Member):
                raise UserError(f"{key}.archive: it must be a download or a file, not another member.")
            return [
                self._jobs.add(
                    f"{DOWNLOADS}/members/{name}", {"archive": self.one(source.archive, f"{key}.archive")}, source=what
                )
            ]
        if not isinstance(source, Collection):
            return [self._jobs.add(f"{DOWNLOADS}/files/{name}", {}, source=what)]
        ids = [self._local(source.ids, f"{key}.ids")] if isinstance(source, Pmc) and source.ids else []
        listing = self._jobs.add(f"{DOWNLOADS}/listings/{name}", {"ids": ids}, source=what)
        count = min(source.shards, getattr(source, "files", None) or getattr(source, "sample", None) or source.shards)
        return [
            self._jobs.add(
                f"{DOWNLOADS}/shards/{name}", {"listing": listing}, source=what | {"shards": count}, shard=shard
            )
            for shard in range(count)
        ]

    def file_count(self, path: str) -> int:
        """Of a user's folder. What is still to be downloaded counts as one."""
        return len(files_in(Path(path))) if path in self.local else 1
