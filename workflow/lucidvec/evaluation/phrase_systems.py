"""The phenotype systems that are not one vector per phrase from our embeddings: the blend, and the baselines."""

from pathlib import Path

import numpy as np

from lucidvec.embedding import Embedding, load
from lucidvec.errors import UserError, optional_import
from lucidvec.evaluation.phenotypes import label, score_tasks
from lucidvec.evaluation.scores import Score, write_scores
from lucidvec.phenotypes.blend import Blend, trigram_scorer
from lucidvec.phenotypes.tasks import Scorer, make_tasks
from lucidvec.phenotypes.vectors import SecondOrder, cosine_scorer
from lucidvec.terminology.ontology import Ontology


def score_blend(
    embedding: Embedding,
    ontology: Ontology,
    dataset: str,
    seed: int,
    threads: int,
    second_order: SecondOrder | None = None,
) -> list[Score]:
    blend = Blend(embedding, ontology.names, second_order, seed)
    for task in make_tasks(ontology):
        blend.learn(task, threads)
    return score_tasks(blend, ontology, dataset, "blend", threads)


def score_trigrams(ontology: Ontology, dataset: str, threads: int) -> list[Score]:
    return score_tasks(trigram_scorer(ontology.names), ontology, dataset, "trigrams", threads)


def evaluate_blend(
    embedding: Path,
    ontology: Path,
    representatives: list[Path],
    out: Path,
    name: str,
    decay: float | None,
    seed: int,
    threads: int,
) -> None:
    model, terms = load(embedding), Ontology.read(ontology)
    second_order = SecondOrder(model, representatives[0], decay) if decay else None
    write_scores(score_blend(model, terms, label(name, terms), seed, threads, second_order), out)


def evaluate_baseline(
    ontology: Path, out: Path, name: str, system: str, model: str | None, seed: int | None, threads: int
) -> None:
    """`random`, `trigrams`, or a sentence-transformers `model`."""
    terms = Ontology.read(ontology)
    dataset = label(name, terms)
    if model:
        scores = score_tasks(_transformer_scorer(model, terms), terms, dataset, "transformer", threads)
    elif system == "trigrams":
        scores = score_trigrams(terms, dataset, threads)
    else:
        scores = score_tasks(_random_scorer(len(terms.terms), seed or 0), terms, dataset, "random", threads)
    write_scores(scores, out)


def _random_scorer(terms: int, seed: int) -> Scorer:
    return lambda _, queries: np.random.default_rng([seed, queries[0]]).random((len(queries), terms), np.float32)


def _transformer_scorer(model: str, ontology: Ontology) -> Scorer:
    library = optional_import("sentence_transformers")
    try:
        encoded = library.SentenceTransformer(model).encode(ontology.phrases, batch_size=256)
    except OSError as error:
        raise UserError(f"the model {model} could not be loaded ({error}). Check its name or folder.") from None
    vectors = dict(zip(ontology.phrases, encoded, strict=True))
    return cosine_scorer(lambda texts: np.array([vectors[text] for text in texts]), ontology.names)
