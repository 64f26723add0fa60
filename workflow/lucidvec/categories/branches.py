"""Every branch of MeSH as a category. Scores take one level of the tree, but a dimension's name often lies deeper."""

from collections import Counter, defaultdict
from itertools import accumulate, chain
from pathlib import Path

from lucidvec.categories.groups import Groups, read_groups
from lucidvec.categories.readers import format_of
from lucidvec.categories.settings import CategoryReading
from lucidvec.embedding import Embedding
from lucidvec.io.files import read_json
from lucidvec.terminology.mesh import read_descriptors

BRANCHES_FILE = "branches.json"
MAX_BRANCH_DESCRIPTORS = 250  # a larger branch, such as Vertebrates, is vague however few words a vocabulary has of it


def build_branches(source: Path, vocabulary: Embedding, settings: CategoryReading) -> Groups:
    """The words in and below each narrow branch that has enough of them. Only MeSH has branches."""
    if format_of(source, settings) != "mesh":
        return {}
    descriptors = read_descriptors(source)
    names = {number: descriptor.name for descriptor in descriptors for number in descriptor.tree_numbers}
    members: dict[str, set[str]] = defaultdict(set)
    sizes: Counter[str] = Counter()
    for descriptor in descriptors:
        rows = map(vocabulary.find, (descriptor.name, *descriptor.entry_terms))
        words = {vocabulary.words[row] for row in rows if row is not None}
        paths = (accumulate(number.split("."), "{}.{}".format) for number in descriptor.tree_numbers)
        for branch in set(chain(*paths)):
            members[branch] |= words
            sizes[branch] += 1
    narrow = (branch for branch in members if branch in names and sizes[branch] <= MAX_BRANCH_DESCRIPTORS)
    kept = [branch for branch in narrow if len(members[branch]) >= settings.min_words]
    deepest_first = sorted(kept, key=lambda branch: (-len(branch), branch))  # so that it wins among equals
    return {f"{names[branch]} ({branch})": sorted(members[branch]) for branch in deepest_first}


def naming_sets(folders: list[Path]) -> list[Groups]:
    """All that can name dimensions in these folders of categories. Those of an earlier release have no branches."""
    branches = [read_json(file) for folder in folders if (file := folder / BRANCHES_FILE).exists()]
    return [*branches, *map(read_groups, folders)]
