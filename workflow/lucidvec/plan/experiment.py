"""All the jobs of one experiment, and the results that it leaves for people."""

from lucidvec.pipeline.config import Config
from lucidvec.plan.embeddings import Embeddings
from lucidvec.plan.jobs import Jobs
from lucidvec.plan.scoring import Scoring
from lucidvec.plan.sources import Sources
from lucidvec.report.manifest import EmbeddingEntry, Manifest
from lucidvec.report.settings import Showcase


class Experiment(Jobs):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.root = f"results/experiments/{config.experiment}" if config.experiment else "results"
        sources = Sources(config.sources.declared, self)
        embeddings = Embeddings(config, self, sources)
        scoring = Scoring(config, self, sources, embeddings)
        entries = [
            EmbeddingEntry(
                name=m.name,
                seed=m.seed,
                path=m.path,
                base=m.base.name if m.base else None,
                categories=embeddings.categories(m.base or m),
            )
            for m in embeddings.all
        ]
        manifest = Manifest(
            scores=scoring.files,
            embeddings=entries,
            phenotypes=scoring.phenotype_vectors,
            ontologies=scoring.ontologies,
            words=config.sparse.words,
        )
        self.downloads = [f"{folder}/source.json" for folders in sources.fetched.values() for folder in folders]
        self.gpu_methods = "|".join(sorted(embeddings.gpu_methods)) or "(?!)"  # as a pattern for the wildcard

        copies = {f"embeddings/{entry.name}/seed-{entry.seed}": entry.path for entry in entries}
        copies |= {
            f"phenotypes/{v.ontology}/{v.embedding}/{v.variant}/seed-{v.seed}": v.path for v in manifest.phenotypes
        }
        copies |= {
            f"categories/{name}/{e.name}": path
            for e in manifest.first_seed
            if not e.base
            for name, path in e.categories.items()
        }
        for place, path in copies.items():
            self.name(place, {"original": path})
        self.results = [f"{self.root}/{place}" for place in ("report/index.html", "tables/scores.tsv", *copies)]

        shown = manifest.first_seed
        sheet = {
            "names": [entry.name for entry in shown],
            "count": config.interpretability.questions,
            "seed": config.seed[0],
        }
        self.name("intrusion", {"embeddings": [entry.path for entry in shown]}, words=config.sparse.words, **sheet)
        if config.interpretability.questions and config.sparse.methods:
            self.results.append(f"{self.root}/intrusion")

        fetched = {name: (config.sources.declared[name], folders) for name, folders in sorted(sources.fetched.items())}
        extracts = [path for paths in embeddings.extracts.values() for path in paths]
        settings = config.model_dump(exclude={"sources"})
        facts = {
            "settings": settings,
            "fetched": fetched,
            "local": sorted(sources.local),
            "corpora": embeddings.extracts,
        }
        self.name(
            "record", {"read": [*self.downloads, *extracts, *sorted(sources.local)]}, work=sorted(self.paths), **facts
        )
        showcase = config.report.model_dump(include=set(Showcase.model_fields))
        self.name("tables", {"read": manifest.paths()}, manifest=manifest, showcase=showcase)
        self.name("report", {"read": manifest.paths()}, manifest=manifest, settings=config.report)

    def threads(self, wanted: int) -> int:
        """Sums in another order give other last digits, so repeatable runs keep to one thread."""
        return 1 if self.config.deterministic else wanted
