"""A classification task from MEDLINE's own indexing: which branch of diseases is an abstract about?"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lucidvec.corpus.prose import medline_abstracts
from lucidvec.io.archives import members
from lucidvec.io.tables import write_table
from lucidvec.terminology.mesh import read_descriptors

CLASSES = 5
GENERAL_BRANCHES = {"C22", "C23"}  # animal diseases, and signs and symptoms, cut across the others


def label_abstracts(medline: Path, mesh: Path, out: Path) -> None:
    """Write a table of the abstracts whose major topics lie in exactly one branch, for the largest branches."""
    descriptors = read_descriptors(mesh)
    names = {number: descriptor.name for descriptor in descriptors for number in descriptor.tree_numbers}
    branches_of_topic = {descriptor.id: _disease_branches(descriptor.tree_numbers) for descriptor in descriptors}

    texts: dict[str, list[str]] = defaultdict(list)
    for name, stream in members(medline):
        for abstract in medline_abstracts(stream, name):
            branches = {branch for topic in abstract.major_topics for branch in branches_of_topic.get(topic, ())}
            if len(branches) == 1:
                texts[branches.pop()].append(" ".join(abstract.paragraphs))

    largest_first = sorted(texts, key=lambda branch: (-len(texts[branch]), branch))
    rows = [(names.get(branch, branch), text) for branch in largest_first[:CLASSES] for text in texts[branch]]
    write_table(["label", "text"], rows, out)


def _disease_branches(tree_numbers: Iterable[str]) -> set[str]:
    """The top branches of MeSH's tree of diseases, such as `C04`, that these tree numbers lie in."""
    return {number[:3] for number in tree_numbers if number.startswith("C")} - GENERAL_BRANCHES
