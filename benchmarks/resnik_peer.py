"""Resnik scores by hpo3, for `diseases.py --peer`. It uses nothing of lucidvec.

Arguments: hp.obo, phenotype.hpoa, and a folder that holds `task.json` and gets `scores.npy` (patients, diseases).
"""

import json
import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

import numpy as np


def is_kept(line: str) -> bool:
    """Whether a line is a header, or gives an OMIM disease a phenotype that is neither negated nor of frequency 0."""
    cells = line.split("\t")
    if line.startswith(("#", "database_id")):
        return True
    is_never = cells[2] == "NOT" or cells[7].startswith(("0/", "0%", "HP:0040285"))
    return line.startswith("OMIM") and cells[10] == "P" and not is_never


def main(ontology: Path, annotations: Path, folder: Path) -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    hpo3 = import_module("pyhpo")
    shutil.copyfile(ontology, folder / "hp.obo")
    with annotations.open() as lines:
        (folder / "phenotype.hpoa").write_text("".join(filter(is_kept, lines)))
    (folder / "genes_to_phenotype.txt").write_text("ncbi_gene_id\n")
    hpo3.Ontology(str(folder))

    task = json.loads((folder / "task.json").read_text())
    annotated = {f"OMIM:{disease.id}": list(disease.hpo) for disease in hpo3.Ontology.omim_diseases}
    profiles = [annotated[disease] for disease in task["diseases"]]
    numbers, places = np.unique(np.concatenate(profiles), return_inverse=True)
    starts = np.cumsum([0, *map(len, profiles[:-1])])
    terms = [hpo3.Ontology.hpo(int(number)) for number in numbers]
    best = {}
    for finding in {finding for findings in task["patients"] for finding in findings}:
        similarities = hpo3.Ontology.get_hpo_object(finding).similarity_scores(terms, kind="omim", method="resnik")
        best[finding] = np.maximum.reduceat(np.array(similarities)[places], starts)
    np.save(
        folder / "scores.npy", [np.mean([best[each] for each in findings], axis=0) for findings in task["patients"]]
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
