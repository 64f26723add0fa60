"""How often `lucidvec map` is right on synonyms withheld from it, beside trigrams, and how long it takes."""

import argparse
import csv
import io
import random
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import LUCIDVEC, print_header, print_row, timed

from lucidvec.compute.arrays import Array, blocks
from lucidvec.io.files import read_lines, write_lines
from lucidvec.phenotypes.similarity.spelling import Spellings
from lucidvec.terminology.ontology import Term
from lucidvec.terminology.read import read_ontology

WITHHELD_SHARE = 0.3
TIMED_PHRASES = 10_000
CALIBRATION_BINS = 10


class Query(NamedTuple):
    """A withheld synonym, and the id of its term."""

    text: str
    answer: str
    is_lay: bool


def plain_synonyms(terms: list[Term]) -> set[str]:
    """The synonyms, in lower case, that OBO writes without escapes."""
    synonyms = {synonym.lower() for term in terms for synonym in term.synonyms}
    return {synonym for synonym in synonyms if '"' not in synonym and "\\" not in synonym}


def make_queries(terms: list[Term], withheld: set[str]) -> list[Query]:
    """A query for each withheld synonym of each term."""
    queries = []
    for term in terms:
        for synonym in term.synonyms:
            if synonym.lower() in withheld:
                queries.append(Query(synonym, term.id, synonym in term.lay_synonyms))
    return queries


def write_without(obo: Path, withheld: set[str], out: Path) -> None:
    """Copy an OBO file without the lines of the withheld synonyms."""
    kept = []
    for line in read_lines(obo):
        synonym = re.match(r'synonym: "(.*?)"', line)
        if not synonym or synonym[1].strip().lower() not in withheld:
            kept.append(line)
    write_lines(out, kept)


def nearest_by_trigrams(texts: list[str], terms: list[Term]) -> list[str]:
    """For each text, the id of the term whose name or synonym is spelt most like it."""
    ids = [term.id for term in terms for _ in term.labels]
    spellings = Spellings([label for term in terms for label in term.labels])
    nearest = []
    for block in blocks(len(texts), 512):
        nearest += [ids[at] for at in spellings.cosines(texts[block]).argmax(axis=1)]
    return nearest


def calibration_error(confidence: Array, is_right: Array) -> float:
    """The gap between confidence [query] and accuracy [query] in bins of confidence, averaged over the queries."""
    bins = np.minimum(CALIBRATION_BINS * confidence, CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, confidence - is_right)
    return float(np.abs(gaps).sum() / len(bins))


def print_accuracy(queries: list[Query], mapped: str, by_trigrams: list[str]) -> None:
    """Print how often `map`'s output and the trigrams' ids are right, and how well `map` is calibrated."""
    rows = list(csv.DictReader(io.StringIO(mapped), delimiter="\t"))
    answers = np.array([query.answer for query in queries])
    is_lay = np.array([query.is_lay for query in queries])
    map_is_right = answers == [row["id"] for row in rows]
    trigrams_are_right = answers == by_trigrams
    print_header("Withheld synonyms", "n", "map", "Trigrams")
    for label, chosen in (("all", np.ones_like(is_lay)), ("lay synonyms", is_lay)):
        if chosen.any():
            accuracies = [f"{is_right[chosen].mean():.1%}" for is_right in (map_is_right, trigrams_are_right)]
            print_row(label, chosen.sum(), *accuracies)
    confidence = np.array([float(row["score"]) for row in rows])
    print(f"\nExpected calibration error {calibration_error(confidence, map_is_right):.3f}.")


def main() -> None:
    """Withhold synonyms, map them, and then time the mapping of other phrases with the cached index."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ontology", type=Path, help="an OBO file")
    parser.add_argument("vectors", type=Path)
    arguments = parser.parse_args()

    rng = random.Random(1)
    terms = read_ontology(arguments.ontology).terms
    names = {term.name.lower() for term in terms}
    synonyms = sorted(plain_synonyms(terms) - names)
    withheld = set(rng.sample(synonyms, int(WITHHELD_SHARE * len(synonyms))))
    queries = make_queries(terms, withheld)
    texts = [query.text for query in queries]
    timed_texts = [f"mild {text}" for text in rng.sample([*synonyms, *sorted(names)], TIMED_PHRASES)]

    with tempfile.TemporaryDirectory() as scratch:
        ontology = Path(scratch, "rest.obo")
        phrases = Path(scratch, "phrases.txt")
        write_without(arguments.ontology, withheld, ontology)
        command = (*LUCIDVEC, "map", phrases, "--ontology", ontology, "--vectors", arguments.vectors, "--threads", 2)
        write_lines(phrases, texts)
        first_use = timed(*command, "--top", 1)
        write_lines(phrases, timed_texts)
        cached_use = timed(*command)
        by_trigrams = nearest_by_trigrams(texts, read_ontology(ontology).terms)

    print_accuracy(queries, first_use.output, by_trigrams)
    print(f"First use {first_use.seconds:.0f} s; then {TIMED_PHRASES:,} phrases in {cached_use.seconds:.1f} s.")


if __name__ == "__main__":
    main()
