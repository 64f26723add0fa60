"""Where an experiment's results lie, as the plan tells the jobs that present them."""

from lucidvec.settings import Settings
from lucidvec.sparse.methods import DEFAULT


class ScoreFile(Settings):
    embedding: str
    seed: int
    path: str


class EmbeddingEntry(Settings):
    name: str
    seed: int
    path: str
    base: str | None
    categories: dict[str, str]


class PhenotypeVectors(Settings):
    ontology: str
    embedding: str
    variant: str
    seed: int
    path: str


class TermLists(Settings):
    name: str
    path: str
    representatives: str | None


class Manifest(Settings):
    scores: list[ScoreFile]
    embeddings: list[EmbeddingEntry]
    phenotypes: list[PhenotypeVectors]
    ontologies: list[TermLists]
    words: int

    @property
    def first_seed(self) -> list[EmbeddingEntry]:
        """The embeddings whose words are shown."""
        return [entry for entry in self.embeddings if entry.seed == self.embeddings[0].seed]

    @property
    def for_reading(self) -> list[EmbeddingEntry]:
        """The same, with the recommended method first and the dense ones last."""
        return sorted(self.first_seed, key=lambda entry: (not entry.base, not entry.name.startswith(DEFAULT)))

    def paths(self) -> list[str]:
        paths = [entry.path for entries in (self.scores, self.embeddings, self.ontologies) for entry in entries]
        paths += [path for entry in self.embeddings for path in entry.categories.values()]
        return sorted({*paths, *(entry.representatives for entry in self.ontologies if entry.representatives)})
