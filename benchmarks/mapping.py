"""How often `lucidvec map` is right on synonyms withheld from it, beside trigrams, and how long it takes."""

import argparse
import csv
import io
import random
import re
import tempfile
from pathlib import Path

import numpy as np
from common import LUCIDVEC, print_header, print_row, timed

from lucidvec.compute.arrays import blocks
from lucidvec.io.files import read_lines
from lucidvec.phenotypes.similarity.spelling import Spellings
from lucidvec.terminology.read import read_ontology

WITHHELD_SHARE, TIMED_PHRASES = 0.3, 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ontology", type=Path)
    parser.add_argument("vectors", type=Path)
    arguments = parser.parse_args()
    terms, rng = read_ontology(arguments.ontology).terms, random.Random(1)
    names = {term.name.lower() for term in terms}
    synonyms = sorted({s.lower() for term in terms for s in term.synonyms if '"' not in s and "\\" not in s} - names)
    withheld = set(rng.sample(synonyms, int(WITHHELD_SHARE * len(synonyms))))
    tests = [(s, term.id, s in term.lay_synonyms) for term in terms for s in term.synonyms if s.lower() in withheld]
    with tempfile.TemporaryDirectory() as scratch:
        ontology, phrases = Path(scratch, "rest.obo"), Path(scratch, "phrases.txt")
        lines = ((line, re.match(r'synonym: "(.*?)"', line)) for line in read_lines(arguments.ontology))
        ontology.write_text(
            "".join(f"{line}\n" for line, found in lines if not (found and found[1].strip().lower() in withheld))
        )
        command = (*LUCIDVEC, "map", phrases, "--ontology", ontology, "--vectors", arguments.vectors, "--threads", 2)
        phrases.write_text("\n".join(text for text, _, _ in tests))
        first = timed(*command, "--top", 1)
        phrases.write_text("\n".join(f"mild {text}" for text in rng.sample([*synonyms, *sorted(names)], TIMED_PHRASES)))
        seconds = timed(*command).seconds
        known = [(text, term.id) for term in read_ontology(ontology).terms for text in (term.name, *term.synonyms)]
    texts, answers, is_lay = map(np.array, zip(*tests, strict=True))
    rows, spellings = (
        list(csv.DictReader(io.StringIO(first.output), delimiter="\t")),
        Spellings([text for text, _ in known]),
    )
    right, confidence = answers == [row["id"] for row in rows], np.array([float(row["score"]) for row in rows])
    by_trigrams = answers == [
        known[at][1] for b in blocks(len(texts), 512) for at in spellings.cosines(list(texts[b])).argmax(1)
    ]
    print_header("Withheld synonyms", "n", "map", "Trigrams")
    for label, chosen in (("all", np.ones_like(is_lay)), ("lay wordings", is_lay)):
        if chosen.any():
            print_row(label, chosen.sum(), f"{right[chosen].mean():.1%}", f"{by_trigrams[chosen].mean():.1%}")
    bins = np.minimum(10 * confidence, 9).astype(int)
    print(f"\nExpected calibration error {np.abs(np.bincount(bins, confidence - right)).sum() / len(bins):.3f}.")
    print(f"First use {first.seconds:.0f} s; then {TIMED_PHRASES:,} phrases in {seconds:.1f} s.")


if __name__ == "__main__":
    main()
