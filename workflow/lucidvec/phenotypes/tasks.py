"""Paper 2's tasks: find a synonym's term, and find a term's parent, among the names of all live terms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.terminology.ontology import Ontology


@dataclass
class Task:
    name: Literal["synonym", "hypernym"]
    queries: list[str]
    owners: Array  # the term that each query comes from
    answers: list[list[int]]

    def hide_owners(self, scores: Array, queries: Array) -> None:
        """A term is no candidate for its own parent."""
        if self.name == "hypernym":
            scores[np.arange(len(queries)), self.owners[queries]] = np.nan


# For some of a task's queries, their similarity to every term's name. Terms with no vector get -inf.
Scorer = Callable[[Task, Array], Array]


def make_tasks(ontology: Ontology) -> list[Task]:
    synonyms = [(synonym, row) for row, term in enumerate(ontology.terms) for synonym in term.synonyms]
    children = [(row, term) for row, term in enumerate(ontology.terms) if term.parents]
    parents = [[ontology.rows[parent] for parent in term.parents] for _, term in children]
    return [
        Task(
            "synonym",
            [text for text, _ in synonyms],
            np.array([row for _, row in synonyms], int),
            [[row] for _, row in synonyms],
        ),
        Task("hypernym", [term.name for _, term in children], np.array([row for row, _ in children], int), parents),
    ]
