"""A classification task from MEDLINE's own indexing: which branch of diseases is an abstract about?"""

from collections import defaultdict
from pathlib import Path

from lucidvec.corpus.prose import medline_abstracts
from lucidvec.io.archives import members
from lucidvec.io.tables import write_table
from lucidvec.terminology.mesh import read_descriptors

CLASSES = 5
GENERAL_BRANCHES = {"C22", "C23"}  # animal diseases, and signs and symptoms, cut across the others


def label_abstracts(medline: Path, mesh: Path, out: Path) -> None:
    """Abstracts whose major topics lie in exactly one branch, for the branches with most of them."""
    descriptors = read_descriptors(mesh)
    names = {number: descriptor.name for descriptor in descriptors for number in descriptor.tree_numbers}
    branches = {d.id: {n[:3] for n in d.tree_numbers if n[0] == "C"} - GENERAL_BRANCHES for d in descriptors}
    texts = defaultdict(list)
    for name, stream in members(medline):
        for abstract in medline_abstracts(stream, name):
            found = {branch for topic in abstract.major_topics for branch in branches.get(topic, ())}
            if len(found) == 1:
                texts[found.pop()].append(" ".join(abstract.paragraphs))
    largest = sorted(texts, key=lambda branch: (-len(texts[branch]), branch))[:CLASSES]
    write_table(["label", "text"], [(names.get(b, b), text) for b in largest for text in texts[b]], out)
