"""The jobs that score embeddings."""

from typing import Any

from lucidvec.dense.settings import Skipgram
from lucidvec.embedding.tokenise import Tokeniser
from lucidvec.errors import UserError
from lucidvec.evaluation.settings import CrossValidation, TextReading, TextSet
from lucidvec.phenotypes.encyclopedia.settings import Encyclopedia
from lucidvec.pipeline.config import Config
from lucidvec.plan.embeddings import Embeddings, Model, check_name
from lucidvec.plan.jobs import Jobs
from lucidvec.plan.sources import Sources
from lucidvec.report.manifest import PhenotypeVectors, ScoreFile, TermLists

BASELINE = "baseline"  # stands as the embedding of scores that need none


class Scoring:
    def __init__(self, config: Config, jobs: Jobs, sources: Sources, embeddings: Embeddings) -> None:
        self._config, self._add, self._sources, self._embeddings = config, jobs.add, sources, embeddings
        self.files: list[ScoreFile] = []
        self.phenotype_vectors: list[PhenotypeVectors] = []
        self.ontologies: list[TermLists] = []
        for model in embeddings.all:
            self._words(model)
        for name, dataset in config.classification.datasets.items():
            self._classification(name, dataset)
        for name, entry in config.phenotypes.ontologies.items():
            self._phenotypes(name, sources.one(entry.source, f"phenotypes.ontologies.{name}.source"))

    def _keep(self, name: str, seed: int, path: str) -> None:
        self.files.append(ScoreFile(embedding=name, seed=seed, path=path))

    def _words(self, model: Model) -> None:
        config, base = self._config, model.base or model
        inputs = {"embedding": model.path, "base": [base.path] if model.base else []}
        shared: dict[str, Any] = {"words": config.sparse.words, "seed": model.seed}
        paths = []
        if datasets := sorted(config.similarity.datasets.items()):
            files = [self._sources.one(entry.source, f"similarity.datasets.{name}.source") for name, entry in datasets]
            layouts = [(name, entry.model_dump(exclude={"source"})) for name, entry in datasets]
            paths.append(self._add(f"similarity/{model.name}", inputs | {"sources": files}, datasets=layouts))
        if sets := self._embeddings.categories(base):
            folder, gamma = f"interpretability/{model.name}", config.interpretability.gamma
            paths.append(
                self._add(folder, inputs | {"categories": list(sets.values())}, names=list(sets), gamma=gamma, **shared)
            )
        if config.sparse.methods:
            paths.append(
                self._add(f"dimensions/{model.name}", inputs | {"base": base.path, "refits": model.refits}, **shared)
            )
        for path in paths:
            self._keep(model.name, model.seed, path)

    def _classification(self, name: str, dataset: TextSet) -> None:
        key = f"classification.datasets.{name}"
        files = [self._sources.one(source, key) for source in (dataset.source, *dataset.more_sources)]
        if dataset.mesh:
            mesh = self._sources.one(dataset.mesh, f"{key}.mesh")
            files = [self._add(f"disease_texts/{name}", {"medline": file, "mesh": mesh}) for file in files]
        shared: dict[str, Any] = {
            "dataset": name,
            "reading": dataset.model_dump(include=set(TextReading.model_fields)),
            "settings": self._config.classification.model_dump(include=set(CrossValidation.model_fields)),
        }
        systems = [(model.name, model.seed, [model.path]) for model in self._embeddings.all]
        systems += [(BASELINE, seed, []) for seed in self._config.seed]
        for system, seed, embedding in systems:
            inputs = {"embedding": embedding, "sources": files}
            self._keep(system, seed, self._add(f"classification/{name}/{system}", inputs, seed=seed, **shared))

    def _phenotypes(self, name: str, source: str) -> None:
        section, ontology = self._config.phenotypes, self._add(f"ontology/{name}", {"source": source})
        bases = list(self._config.dense.models) if section.bases is None else section.bases
        skipgrams = [base for base in bases if isinstance(self._config.dense.models.get(base), Skipgram)]
        blended = (skipgrams or bases) if section.blend_bases is None else section.blend_bases
        for key, names, known in (
            ("bases", bases, [m.name for m in self._embeddings.all]),
            ("blend_bases", blended, bases),
        ):
            for base in names:
                check_name(base, known, f"phenotypes.{key}")
        encyclopedia = section.encyclopedia if "second_order" in section.methods else None
        if "second_order" in section.methods and not encyclopedia:
            raise UserError(
                "phenotypes.encyclopedia: second_order needs one. Give it, or drop that from phenotypes.methods."
            )
        lists = []
        for model in (model for model in self._embeddings.all if model.name in bases):
            lists = [self._representatives(name, ontology, encyclopedia, model.tokeniser)] if encyclopedia else []
            for variant, representatives in [("mean", []), *([("second_order", lists)] if lists else [])]:
                inputs = {"embedding": model.path, "ontology": ontology, "representatives": representatives}
                decay = section.decay if representatives else None
                path = self._add(f"phenotypes/{name}/{model.name}/{variant}", inputs, name=name, decay=decay)
                self._keep(model.name, model.seed, path)
                self.phenotype_vectors.append(
                    PhenotypeVectors(ontology=name, embedding=model.name, variant=variant, seed=model.seed, path=path)
                )
            if "blend" in section.methods and model.name in blended:
                path = self._add(f"blend/{name}/{model.name}", inputs, name=name, decay=decay, seed=model.seed)
                self._keep(model.name, model.seed, path)
        self.ontologies.append(TermLists(name=name, path=ontology, representatives=lists[0] if lists else None))
        seed = self._config.seed[0]
        for system, pretrained in [("random", None), ("trigrams", None), *section.transformers.items()]:
            folder = f"{'transformer' if pretrained else 'phrase_baseline'}/{name}/{system}"
            arguments: dict[str, Any] = {
                "name": name,
                "system": system,
                "model": pretrained,
                "seed": seed if system == "random" else None,
            }
            self._keep(system if pretrained else BASELINE, seed, self._add(folder, {"ontology": ontology}, **arguments))

    def _representatives(self, name: str, ontology: str, encyclopedia: Encyclopedia, tokeniser: Tokeniser) -> str:
        section, key = self._config.phenotypes, "phenotypes.encyclopedia"
        paths = sorted(
            path for source in encyclopedia.sources for path in self._sources.shards(source, f"{key}.sources")
        )
        mesh = [self._sources.one(encyclopedia.mesh, f"{key}.mesh")] if encyclopedia.mesh else []
        parts = [
            self._add(
                "encyclopedia_part", {"sources": group, "mesh": mesh}, tokeniser=tokeniser, shard=shard, shards=shards
            )
            for group in ([paths] if mesh else [[path] for path in paths])
            for shards in [1 if mesh else self._sources.file_count(group[0])]
            for shard in range(shards)
        ]
        inputs = {"ontology": ontology, "index": self._add("encyclopedia", {"parts": parts})}
        babelfy = section.babelfy if section.linker == "babelfy" else None
        return self._add(f"representatives/{name}", inputs, words=section.representative_words, babelfy=babelfy)
