"""The table of MeSH descriptors: id, name, entry terms, tree numbers."""

from dataclasses import dataclass
from pathlib import Path

from lucidvec.errors import UserError
from lucidvec.files import only_file, read_lines


@dataclass
class Descriptor:
    id: str
    name: str
    entry_terms: list[str]
    tree_numbers: list[str]


def read_descriptors(source: Path) -> list[Descriptor]:
    descriptors = []
    for number, line in enumerate(read_lines(only_file(source)), 1):
        if not line.strip():
            continue
        fields = line.split("\t")
        if len(fields) < 4:
            raise UserError(f"{source}, line {number}: expected a MeSH id, name, entry terms and tree numbers.")
        terms, trees = ([item for item in field.split("|") if item] for field in fields[2:4])
        descriptors.append(Descriptor(fields[0], fields[1], terms, trees))
    return descriptors
