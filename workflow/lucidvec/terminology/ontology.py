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
    id: str
    name: str
    definition: str
    synonyms: list[str]  # none equals the name, ignoring case
    lay_synonyms: list[str]  # those of them marked as lay synonyms
    parents: list[str]
    scopes: dict[str, str] = field(default_factory=dict)  # of the synonyms that are not EXACT
    alt_ids: list[str] = field(default_factory=list)

    def scope(self, text: str) -> str:
        """The scope of the name or of one of the synonyms."""
        return self.scopes.get(text, "EXACT")


@dataclass
class Ontology:
    release: str
    terms: list[Term]
    replaced_by: dict[str, list[str]] = field(default_factory=dict)  # by obsolete id; these may be obsolete too

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term.id: row for row, term in enumerate(self.terms)}

    @property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    @property
    def phrases(self) -> list[str]:
        return list(dict.fromkeys(self.names + [synonym for term in self.terms for synonym in term.synonyms]))

    def resolve(self, term_id: str) -> str | None:
        """The live id for a current, alternative or replaced one. Of several replacements, the first listed.

        >>> seizure = Term("HP:0001250", "Seizure", "", [], [], [], alt_ids=["HP:0002279"])
        >>> Ontology("", [seizure]).resolve("hp_0002279")
        'HP:0001250'
        """
        return next(iter(self.live_ids(term_id)), None)

    def live_ids(self, term_id: str) -> list[str]:
        """All the live ids that an id leads to: none, one, or several for an obsolete term that was split."""
        live, seen, pending = [], set(), [term_id.strip()]
        while pending:
            if (current := pending.pop()) in seen:
                continue
            seen.add(current)
            if current in self.rows:
                live.append(current)
            else:
                pending += reversed(self._leads_to.get(_id_key(current), []))
        return live

    @cached_property
    def _leads_to(self) -> dict[str, list[str]]:
        """A live id overrides a replacement, which overrides an alternative id."""
        alternatives = {_id_key(alt_id): [term.id] for term in self.terms for alt_id in term.alt_ids}
        replacements = {_id_key(old): new for old, new in self.replaced_by.items() if new}
        return alternatives | replacements | {_id_key(term.id): [term.id] for term in self.terms}

    def is_id(self, text: str) -> bool:
        """Whether a text is one of this ontology's ids, or has their form, as a mistyped one does."""
        key = _id_key(text.strip())
        prefix, _, number = key.partition(":")
        return key in self._leads_to or (number.isdecimal() and prefix in self._prefixes)

    @cached_property
    def _prefixes(self) -> set[str]:
        return {key.partition(":")[0] for key in self._leads_to if ":" in key}

    def branch(self, root: str) -> set[str]:
        """The ids of a term and all below it. An old id stands for the terms that it leads to."""
        inside = set(self.live_ids(root))
        if not inside:
            raise UserError(f"the ontology has no live term {root}. Ids look like {self.terms[0].id}.")
        for term_id in self.parents_first():
            if inside.intersection(self.terms[self.rows[term_id]].parents):
                inside.add(term_id)
        return inside

    def parents_first(self) -> list[str]:
        return list(graphlib.TopologicalSorter({term.id: term.parents for term in self.terms}).static_order())

    def write(self, path: Path) -> None:
        terms = [vars(term) for term in self.terms]
        write_json(path, {"release": self.release, "terms": terms, "replaced_by": self.replaced_by})

    @classmethod
    def read(cls, path: Path) -> "Ontology":
        stored = read_json(path)
        return cls(stored["release"], [Term(**fields) for fields in stored["terms"]], stored.get("replaced_by", {}))


def compact_id(term_id: str) -> str:
    """`HP:0001250` for `http://purl.obolibrary.org/obo/HP_0001250`. What has no such short form is left as it is."""
    found = term_id.startswith("http") and (_OBO_IRI.fullmatch(term_id) or _NUMBERED_IRI.fullmatch(term_id))
    return f"{found[1]}:{found[2]}" if found else term_id


def _id_key(term_id: str) -> str:
    return compact_id(term_id).casefold().replace("_", ":")
