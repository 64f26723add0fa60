"""The live terms of an ontology, in order of id, and the old ids that lead to them."""

import graphlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lucidvec.errors import UserError
from lucidvec.io.files import read_json, write_json

SCOPES = ("EXACT", "NARROW", "BROAD", "RELATED")  # closest in meaning first
_OBO_IRI = re.compile(r"https?://purl\.obolibrary\.org/obo/([^\W_]+)_([^/#]+)")
_NUMBERED_IRI = re.compile(r"https?://.*[/#]([A-Za-z]+)[_:](\d+)")


@dataclass
class Term:
    """A live term. `parents` are the ids of live terms, and `alt_ids` those that were merged into this one."""

    id: str
    name: str
    definition: str
    synonyms: list[str]  # none equals the name, ignoring case
    lay_synonyms: list[str]  # those of them marked as lay synonyms
    parents: list[str]
    scopes: dict[str, str] = field(default_factory=dict)  # of the synonyms that are not EXACT
    alt_ids: list[str] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        """The name, then the synonyms."""
        return [self.name, *self.synonyms]

    def scope(self, text: str) -> str:
        """The scope of the name or of one of the synonyms."""
        return self.scopes.get(text, "EXACT")


@dataclass
class Ontology:
    """Terms, whose links to their parents form no cycle.

    >>> organ = Term("T:1", "Organ", "", [], [], parents=[])
    >>> kidney = Term("T:2", "Kidney", "", ["Ren"], [], parents=["T:1"])
    >>> ontology = Ontology("2025", [organ, kidney], replaced_by={"T:9": ["T:1"]})
    >>> ontology.phrases
    ['Organ', 'Kidney', 'Ren']
    >>> sorted(ontology.branch("T:9"))
    ['T:1', 'T:2']
    """

    release: str
    terms: list[Term]
    replaced_by: dict[str, list[str]] = field(default_factory=dict)  # by obsolete id; these may be obsolete too

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each live id's position in `terms`."""
        return {term.id: row for row, term in enumerate(self.terms)}

    @property
    def names(self) -> list[str]:
        """Each term's name."""
        return [term.name for term in self.terms]

    @property
    def phrases(self) -> list[str]:
        """The distinct names and synonyms, names first."""
        synonyms = [synonym for term in self.terms for synonym in term.synonyms]
        return list(dict.fromkeys(self.names + synonyms))

    def resolve(self, term_id: str) -> str | None:
        """The live id for a current, alternative or replaced one. Of several replacements, the first listed.

        >>> seizure = Term("HP:0001250", "Seizure", "", [], [], [], alt_ids=["HP:0002279"])
        >>> Ontology("", [seizure]).resolve("hp_0002279")
        'HP:0001250'
        """
        return next(iter(self.live_ids(term_id)), None)

    def live_ids(self, term_id: str) -> list[str]:
        """All the live ids that an id leads to: none, one, or several for an obsolete term that was split."""
        live = []
        seen = set()
        pending = [term_id.strip()]
        while pending:
            current = pending.pop()
            if current in seen:
                continue
            seen.add(current)
            if current in self.rows:
                live.append(current)
            else:
                pending += reversed(self._leads_to.get(_id_key(current), []))
        return live

    @cached_property
    def _leads_to(self) -> dict[str, list[str]]:
        """The ids that each id leads to next, by `_id_key`.

        A live id overrides a replacement, which overrides an alternative id.
        """
        alternatives = {_id_key(alt_id): [term.id] for term in self.terms for alt_id in term.alt_ids}
        replacements = {_id_key(old): new for old, new in self.replaced_by.items() if new}
        live = {_id_key(term.id): [term.id] for term in self.terms}
        return alternatives | replacements | live

    def is_id(self, text: str) -> bool:
        """Whether a text is one of this ontology's ids, or has their form, as a mistyped one does."""
        key = _id_key(text.strip())
        prefix, _, number = key.partition(":")
        return key in self._leads_to or (number.isdecimal() and prefix in self._prefixes)

    @cached_property
    def _prefixes(self) -> set[str]:
        """What the ids have before their colon, such as `hp`."""
        return {key.partition(":")[0] for key in self._leads_to if ":" in key}

    def branch(self, root: str) -> set[str]:
        """The ids of a term and all below it. An old id stands for the terms that it leads to."""
        inside = set(self.live_ids(root))
        if not inside:
            raise UserError(f"the ontology has no live term {root}. Ids look like {self.terms[0].id}.")
        for term_id in self.parents_first():
            term = self.terms[self.rows[term_id]]
            if inside.intersection(term.parents):
                inside.add(term_id)
        return inside

    def parents_first(self) -> list[str]:
        """The ids, each after all its parents."""
        parents = {term.id: term.parents for term in self.terms}
        return list(graphlib.TopologicalSorter(parents).static_order())

    def write(self, path: Path) -> None:
        """Store the ontology as JSON."""
        terms = [vars(term) for term in self.terms]
        write_json(path, {"release": self.release, "terms": terms, "replaced_by": self.replaced_by})

    @classmethod
    def read(cls, path: Path) -> "Ontology":
        """Load what `write` stored. Published files are read by `read_ontology`."""
        stored = read_json(path)
        terms = [Term(**fields) for fields in stored["terms"]]
        return cls(stored["release"], terms, stored.get("replaced_by", {}))


def compact_id(term_id: str) -> str:
    """The short form of an id that is an address. What has none is left as it is.

    >>> compact_id("http://purl.obolibrary.org/obo/HP_0001250")
    'HP:0001250'
    """
    if not term_id.startswith("http"):
        return term_id
    found = _OBO_IRI.fullmatch(term_id) or _NUMBERED_IRI.fullmatch(term_id)
    return f"{found[1]}:{found[2]}" if found else term_id


def _id_key(term_id: str) -> str:
    """What all the ways to write one id have in common."""
    return compact_id(term_id).casefold().replace("_", ":")
