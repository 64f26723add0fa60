"""Scoring each way of comparing phrases on an ontology's synonym and hypernym tasks."""

from pathlib import Path
from typing import Any

from lucidvec.embedding import Embedding, load, provenance, save
from lucidvec.evaluation.ranking import rank_answers, score_ranks
from lucidvec.evaluation.scores import Measure, Score, write_scores
from lucidvec.phenotypes.tasks import Scorer, make_tasks
from lucidvec.phenotypes.vectors import Encoder, SecondOrder, cosine_scorer
from lucidvec.terminology.ontology import Ontology


def label(name: str, ontology: Ontology) -> str:
    """The release alone moves first match by several points, so it stands beside every score."""
    release = ontology.release.rpartition("/")[2]
    return name if release in name or release == "unversioned" else f"{name}@{release}"


def score_tasks(
    scorer: Scorer, ontology: Ontology, dataset: str, variant: str, threads: int, encode: Encoder | None = None
) -> list[Score]:
    """Coverage is the share of queries that `encode` has a vector for."""
    scores = []
    for task in make_tasks(ontology):
        coverage = float(encode(task.queries).any(axis=1).mean()) if encode and task.queries else 1.0
        scores += score_ranks(rank_answers(task, scorer, threads), task, dataset, variant, coverage)
    return scores


def score_vectors(
    embedding: Embedding, ontology: Ontology, dataset: str, threads: int, second_order: SecondOrder | None = None
) -> list[Score]:
    """Of mean vectors, or of second-order ones."""
    encode, variant = (second_order, "second_order") if second_order else (embedding.mean_vectors, "mean")
    shares: dict[str, Any] = {"no_vector": ~encode(ontology.names).any(axis=1)}
    if second_order:
        shares["fell_back"] = ~second_order.linked(ontology.phrases).any(axis=1)
    else:
        shares["token_coverage"] = (
            embedding.rows(sorted({t for name in ontology.names for t in embedding.tokens(name)})) >= 0
        )
    measure = Measure("terms", dataset, 1.0)
    return [
        *score_tasks(cosine_scorer(encode, ontology.names), ontology, dataset, variant, threads, encode),
        *(measure.mean(metric, 100.0 * flags, variant=variant) for metric, flags in shares.items()),
    ]


def evaluate_vectors(
    embedding: Path,
    ontology: Path,
    representatives: list[Path],
    out: Path,
    name: str,
    decay: float | None,
    threads: int,
) -> None:
    """Store the terms' vectors by id, with their scores beside them."""
    model, terms = load(embedding), Ontology.read(ontology)
    second_order = SecondOrder(model, representatives[0], decay) if decay else None
    metadata = {"method": "second_order" if second_order else "mean", "release": terms.release, "names": terms.names}
    metadata |= provenance({"decay": decay}, [embedding, ontology, *representatives])
    save(Embedding(list(terms.rows), (second_order or model.mean_vectors)(terms.names), metadata), out)
    write_scores(score_vectors(model, terms, label(name, terms), threads, second_order), out / "scores.json")
