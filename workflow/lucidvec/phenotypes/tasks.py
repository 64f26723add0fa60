"""Paper 2's tasks: find a synonym's term, and find a term's parent, among the names of all live terms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.terminology.ontology import Ontology


@dataclass
class Task:
    """Queries, and the right terms for each. Terms are given by their rows in the ontology."""

    name: Literal["synonym", "hypernym"]
    queries: list[str]
    owners: Array  # (queries,): the term that each query comes from
    answers: list[list[int]]

    def texts(self, queries: Array) -> list[str]:
        """The texts of the queries with these numbers."""
        return [self.queries[query] for query in queries]

    def hide_owners(self, scores: Array, queries: Array) -> None:
        """Blank a term's own score in `scores`, (queries, terms), where it is no candidate: for its own parent."""
        if self.name == "hypernym":
            scores[np.arange(len(queries)), self.owners[queries]] = np.nan


# From a task and some of its queries' numbers to their similarity with each term's name, (queries, terms).
# A term with no vector gets -inf.
Scorer = Callable[[Task, Array], Array]


def make_tasks(ontology: Ontology) -> list[Task]:
    """The synonym task and the hypernym task."""
    return [_synonym_task(ontology), _hypernym_task(ontology)]


def _synonym_task(ontology: Ontology) -> Task:
    queries = [synonym for term in ontology.terms for synonym in term.synonyms]
    owners = [row for row, term in enumerate(ontology.terms) for _ in term.synonyms]
    return Task("synonym", queries, np.array(owners, int), [[row] for row in owners])


def _hypernym_task(ontology: Ontology) -> Task:
    children = {row: term for row, term in enumerate(ontology.terms) if term.parents}
    parents = [[ontology.rows[parent] for parent in term.parents] for term in children.values()]
    return Task("hypernym", [term.name for term in children.values()], np.array(list(children), int), parents)
