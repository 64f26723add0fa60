"""Each term's nearest terms by the best phrase system, with the sparse dimensions that the two share as the reason."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lucidvec.compute.arrays import Array, dense, nearest_rows, unit_rows
from lucidvec.embedding import load
from lucidvec.io.files import read_json
from lucidvec.phenotypes.systems.base import Materials
from lucidvec.terminology.ontology import Ontology

NEAREST = 8
REASONS = 3
MIN_COSINE = 0.1  # of two sparse vectors, below which no dimension is a reason, as for `lucidvec why`
MIN_PERCENT = 5


class Reason(NamedTuple):
    """An end of a dimension on which two terms lie, and its percentage of all that they share."""

    dimension: int
    end: int  # 0 is the top, and 1 the bottom
    percent: int


class Neighbour(NamedTuple):
    """A term, by its row in the ontology, and why it is near."""

    row: int
    reasons: list[Reason]


@dataclass
class Neighbours:
    """The nearest terms of all an ontology's terms."""

    nearest: list[list[Neighbour]]
    ends: list[list[list[str]]]  # the leading words of each dimension's two ends; none without a sparse model

    def explain(self, neighbour: Neighbour, words: int = 3) -> str:
        """A neighbour's reasons, in words.

        >>> Neighbours([], [[["cyst", "polycystic"], []]]).explain(Neighbour(7, [Reason(0, 0, 62)]))
        '62% cyst, polycystic'
        """
        if not self.ends:
            return "(the run has no sparse model to give one)"
        parts = [f"{percent}% {', '.join(self.ends[at][end][:words])}" for at, end, percent in neighbour.reasons]
        return "; ".join(parts) or "their wording: they share no dimension"

    @classmethod
    def read(cls, path: Path) -> "Neighbours":
        """Load what `find_neighbours` stored."""
        stored = read_json(path)
        nearest = [
            [Neighbour(row, [Reason(*reason) for reason in reasons]) for row, reasons in neighbours]
            for neighbours in stored["nearest"]
        ]
        return cls(nearest, stored["ends"])


def find_neighbours(
    system: str,
    embedding: Path,
    ontology: Path,
    representatives: Path | None,
    sparse_terms: Path | None,
    out: Path,
    decay: float | None,
    seed: int,
) -> None:
    """Store each term's nearest by one system, with reasons from the terms' sparse vectors if there are any."""
    materials = Materials(load(embedding), Ontology.read(ontology), representatives, decay, seed)
    nearest = [[row for row in rows if row != own][:NEAREST] for own, rows in enumerate(_nearest(system, materials))]
    if sparse_terms:
        terms = load(sparse_terms)
        codes = unit_rows(dense(terms.matrix))
        explained = [list(_explained(codes[own], rows, codes[rows])) for own, rows in enumerate(nearest)]
        found = Neighbours(explained, terms.metadata["ends"])
    else:
        found = Neighbours([[Neighbour(row, []) for row in rows] for rows in nearest], [])
    out.write_text(json.dumps(vars(found), separators=(",", ":")), encoding="utf-8")


def _nearest(system: str, materials: Materials) -> list[list[int]]:
    """For each name, the rows of the likest names, its own among them. A name with no vector has none."""
    module = import_module(f"lucidvec.phenotypes.systems.{system}")
    if hasattr(module, "nearest"):
        return list(module.nearest(materials, NEAREST + 1))
    vectors = unit_rows(module.encoder(materials)(materials.ontology.names))
    all_rows, all_cosines = nearest_rows(vectors, vectors, NEAREST + 1)
    return [rows[cosines > 0].tolist() for rows, cosines in zip(all_rows, all_cosines, strict=True)]


def _explained(code: Array, rows: list[int], codes: Array) -> Iterator[Neighbour]:
    """The neighbours of a term whose unit code is `code`, (dims,). Theirs are `codes`, (rows, dims)."""
    active = np.flatnonzero(code)
    products = codes[:, active] * code[active]
    percents = np.rint(100 * products / (products.clip(min=0).sum(axis=1, keepdims=True) + 1e-20))
    largest = np.argsort(-products, axis=1)[:, :REASONS]
    dimensions = active[largest]
    reasons = np.stack([dimensions, code[dimensions] < 0, np.take_along_axis(percents, largest, 1).clip(min=0)], 2)
    for row, cosine, of_row in zip(rows, products.sum(axis=1), reasons.astype(int).tolist(), strict=True):
        strongest = map(Reason._make, of_row if cosine >= MIN_COSINE else [])
        yield Neighbour(row, [reason for reason in strongest if reason.percent >= MIN_PERCENT])
