"""The jobs from text to dense and sparse embeddings."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from lucidvec.corpus.settings import Corpus, Extraction, TextSource
from lucidvec.dense.settings import Glove, Pretrained, Retrofitted, Skipgram
from lucidvec.embedding.tokenise import Tokeniser
from lucidvec.errors import UserError, suggest
from lucidvec.io.files import files_in
from lucidvec.pipeline.config import Config
from lucidvec.plan.jobs import Jobs
from lucidvec.plan.sources import Sources
from lucidvec.settings import validate
from lucidvec.sparse.methods import method, resolve
from lucidvec.sparse.settings import MethodEntry

BYTES_PER_SHARD, MAX_SHARDS = 32 * 2**20, 256


@dataclass
class Model:
    """An embedding of the experiment, at one seed."""

    name: str
    seed: int
    path: str
    tokeniser: Tokeniser
    base: "Model | None" = None
    refits: list[str] = field(default_factory=list)


def slug(text: str) -> str:
    return re.sub(r"[^\w.=,+-]+", "_", text, flags=re.ASCII).lstrip(".")[:60] or "_"


def check_name(name: str, known: Any, key: str) -> None:
    if name not in known:
        raise UserError(f"{key}: there is no '{name}' in this experiment. {suggest(name, known)}")


class Embeddings:
    def __init__(self, config: Config, jobs: Jobs, sources: Sources) -> None:
        self._config, self._jobs, self._sources = config, jobs, sources
        self.extracts: dict[str, list[str]] = {}  # by corpus
        self.gpu_methods: set[str] = set()
        if not config.dense.models:
            raise UserError("dense.models is empty. Name a model to train, or vectors of your own.")
        self.dense = [self._dense(name, seed) for seed in config.seed for name in config.dense.models]
        self.sparse = [model for name, entry in config.sparse.methods.items() for model in self._sparse(name, entry)]
        self.all = sorted(self.dense + self.sparse, key=lambda model: config.seed.index(model.seed))
        names = [(model.name, model.seed) for model in self.all]
        if twice := next((entry for entry in names if names.count(entry) > 1), None):
            raise UserError(
                f"two embeddings would be '{twice[0]}' with seed {twice[1]}. Rename one, or drop the repeat."
            )

    def _extract(self, source: TextSource, corpus: Corpus, key: str) -> list[str]:
        layout = source.model_dump(include={"columns", "header", "sheet"})
        settings = Extraction(
            tokeniser=corpus.tokeniser, reader=corpus.reader, max_damaged=self._config.corpus.max_damaged, **layout
        )
        extracts = []
        for path in self._sources.shards(source.source, key):
            files = files_in(Path(path)) if path in self._sources.local else []
            automatic = min(1 + sum(file.stat().st_size for file in files) // BYTES_PER_SHARD, MAX_SHARDS)
            shards = min(source.shards or automatic, max(len(files), 1))
            folder = f"extract/{slug(Path(source.source).name)}"
            extracts += [
                self._jobs.add(folder, {"source": path}, settings=settings, shard=n, shards=shards)
                for n in range(shards)
            ]
        return extracts

    def _shards(self, name: str) -> list[str]:
        corpus, add = self._config.corpus.corpora[name], self._jobs.add
        if name not in self.extracts:
            key = f"corpus.corpora.{name}.sources"
            self.extracts[name] = sorted(
                {path for source in corpus.sources for path in self._extract(source, corpus, key)}
            )
        inputs = {"extracts": self.extracts[name]}
        parts: list[dict[str, Any]] = [{"shard": shard, "shards": corpus.shards} for shard in range(corpus.shards)]
        collocations = []
        if corpus.collocations:
            tallies = [add(f"pairs/{name}", inputs, **part) for part in parts]
            collocations = [add(f"collocations/{name}", {"tallies": tallies}, settings=corpus.collocations)]
        return [
            add(f"corpus/{name}", inputs | {"collocations": collocations}, seed=self._config.seed[0], **part)
            for part in parts
        ]

    def _dense(self, name: str, seed: int, wanted_by: tuple[str, ...] = ()) -> Model:
        model, key = self._config.dense.models[name], f"dense.models.{name}"
        if isinstance(model, Pretrained):
            path = self._jobs.add(
                f"pretrained/{name}", {"source": self._sources.one(model.source, f"{key}.source")}, settings=model
            )
            return Model(name, seed, path, model.tokeniser)
        if isinstance(model, Retrofitted):
            check_name(
                model.base,
                [other for other in self._config.dense.models if other not in (*wanted_by, name)],
                f"{key}.base",
            )
            base = self._dense(model.base, seed, (*wanted_by, name))
            inputs = {"base": base.path, "source": self._sources.one(model.source, f"{key}.source")}
            return Model(name, seed, self._jobs.add(f"retrofitted/{name}", inputs, settings=model), base.tokeniser)
        return self._trained(name, model, seed)

    def _trained(self, name: str, model: Skipgram | Glove, seed: int) -> Model:
        corpora, add = self._config.corpus.corpora, self._jobs.add
        if model.corpus is None and len(corpora) != 1:
            raise UserError(f"dense.models.{name}.corpus: name the corpus to train on. {suggest('', corpora)}")
        corpus = model.corpus or next(iter(corpora))
        check_name(corpus, corpora, f"dense.models.{name}.corpus")
        model, data = model.model_copy(update={"corpus": corpus}), self._shards(corpus)
        words = {"vocabulary": add(f"vocabulary/{corpus}", {"shards": data}, min_count=model.min_count)}
        modules, salt = [], self._config.deterministic
        if model.backend == "gensim":
            modules = ["dense.gensim_skipgram"]
        elif model.backend == "glove-python":
            data = [add(f"glove_python/{name}", words | {"shards": data}, salt=salt, settings=model, seed=seed)]
        else:
            modules = [f"dense.{model.method}"]
            data = [add(f"ids/{corpus}", words | {"shard": shard}) for shard in data]
            if isinstance(model, Glove):
                parts = [add(f"partial_counts/{corpus}", words | {"ids": ids}, window=model.window) for ids in data]
                data = [add(f"counts/{corpus}", words | {"parts": parts})]
        text = {"tokeniser": corpora[corpus].tokeniser, "collocations": bool(corpora[corpus].collocations)}
        path = add(f"dense/{name}", words | {"data": data}, modules, salt, settings=model, seed=seed, text=text)
        return Model(name, seed, path, corpora[corpus].tokeniser)

    def categories(self, base: Model) -> dict[str, str]:
        """Each category set, cut to a dense model's most frequent words."""
        return {
            name: self._jobs.add(
                f"categories/{name}/{base.name}",
                {"source": self._sources.one(entry.source, f"categories.sets.{name}.source"), "base": base.path},
                settings=entry.model_dump(exclude={"source"}),
                words=self._config.sparse.words,
            )
            for name, entry in sorted(self._config.categories.sets.items())
        }

    def _sparse(self, name: str, entry: MethodEntry) -> list[Model]:
        section, key, add = self._config.sparse, f"sparse.methods.{name}", self._jobs.add
        try:
            kind = resolve(entry.method or name)
        except UserError as error:
            raise UserError(f"{key}: {error}") from None
        fixed, points = ({"dims": section.dims} if section.dims else {}) | (entry.model_extra or {}), entry.points()
        if not points:
            raise UserError(f"{key}.grid: a list of values is empty. Give each at least one.")
        grid = [validate(method(kind).Settings, fixed | point, key) for point in points]
        points = [
            {k: settings.model_dump().get(k, point[k]) for k in point}
            for point, settings in zip(points, grid, strict=True)
        ]
        if grid[0].is_supervised and not self._config.categories.sets:
            raise UserError(f"{key}: this method needs categories. Add one to categories.sets.")
        if (grid[0].wants_gpu if entry.gpu is None else entry.gpu) and not self._config.deterministic:
            self.gpu_methods.add(name)
        bases = next(
            names for names in (entry.bases, section.bases, list(self._config.dense.models)) if names is not None
        )
        for base_name in bases:
            check_name(base_name, self._config.dense.models, f"{key}.bases" if entry.bases else "sparse.bases")
        models, modules = [], [f"sparse.methods.{kind}"]
        for base in (model for model in self.dense if model.name in bases):
            categories = list(self.categories(base).values())
            inputs = {"base": base.path, "categories": categories if grid[0].is_supervised else []}
            folders = [
                f"grid/{name}/{base.name}/{slug(','.join(f'{k}={v}' for k, v in point.items()) or 'default')}"
                for point in points
            ]
            shared: dict[str, Any] = {"name": kind, "words": section.words, "seed": base.seed}
            fits = [
                add(folder, inputs, modules, self._config.deterministic, settings=s, **shared)
                for folder, s in zip(folders, grid, strict=True)
            ]
            fits, ordered = zip(*sorted(zip(fits, points, strict=True), key=lambda pair: pair[0]), strict=True)
            choice: dict[str, Any] = {
                "points": ordered,
                "settings": section.selection,
                "showcase": self._showcase,
                "seed": base.seed,
            }
            path = add(
                f"sparse/{name}/{base.name}",
                {"fits": list(fits), "base": base.path, "categories": categories},
                **choice,
            )
            seeds = (
                [] if grid[0].is_supervised else [(base.seed + 1000 * n) % 2**31 for n in range(1, section.refits + 1)]
            )
            refits = [
                add(f"refit/{name}/{base.name}", {"chosen": path, "base": base.path}, modules, seed=seed)
                for seed in seeds
            ]
            models.append(Model(f"{name}-{base.name}", base.seed, path, base.tokeniser, base, refits))
        return models

    @cached_property
    def _showcase(self) -> list[str]:
        report = self._config.report
        return sorted([*report.words, *(text for group in report.heat_map for text in group)])
