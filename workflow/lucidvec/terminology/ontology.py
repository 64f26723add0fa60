"""The live terms of an OBO ontology, in order of id."""

import graphlib
import io
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lucidvec.errors import UserError
from lucidvec.files import only_file, open_bytes, read_json, write_json
from lucidvec.tables.grid import read_text


@dataclass
class Term:
    id: str
    name: str
    definition: str
    synonyms: list[str]  # none equals the name, ignoring case
    lay_synonyms: list[str]  # those of them marked as lay wordings
    parents: list[str]


@dataclass
class Ontology:
    release: str
    terms: list[Term]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term.id: row for row, term in enumerate(self.terms)}

    @property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    @property
    def phrases(self) -> list[str]:
        return list(dict.fromkeys(self.names + [synonym for term in self.terms for synonym in term.synonyms]))

    def branch(self, root: str) -> set[str]:
        """The ids of a term and all below it."""
        if root not in self.rows:
            raise UserError(f"the ontology has no live term {root}. Ids look like {self.terms[0].id}.")
        inside = {root}
        for term_id in self.parents_first():
            if inside.intersection(self.terms[self.rows[term_id]].parents):
                inside.add(term_id)
        return inside

    def parents_first(self) -> list[str]:
        return list(graphlib.TopologicalSorter({term.id: term.parents for term in self.terms}).static_order())

    def write(self, path: Path) -> None:
        write_json(path, {"release": self.release, "terms": [vars(term) for term in self.terms]})

    @classmethod
    def read(cls, path: Path) -> "Ontology":
        stored = read_json(path)
        return cls(stored["release"], [Term(**fields) for fields in stored["terms"]])


def read_ontology(source: Path) -> Ontology:
    from pronto.ontology import Ontology as Parser

    path = only_file(source)
    with open_bytes(path) as stream:
        text = read_text(stream, str(path)).rstrip() + "\n"
    if "[Term]" not in text:
        raise UserError(f"{path} is empty or not an OBO file: it has no [Term]. Give the ontology's .obo release.")
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = Parser(io.BytesIO(text.lstrip().encode()), import_depth=0, encoding="utf-8", threads=1)
            found = {term.id: term for term in parsed.terms()}
            terms = [_term(term, found, path) for _, term in sorted(found.items()) if not term.obsolete]
    except KeyError as error:
        raise UserError(f"{path}: the parent or term {error} is missing. Add it, or the file is cut off.") from None
    except SyntaxError as error:
        raise UserError(
            f"{path}, line {error.lineno}: this is not valid OBO ({error.msg}). Mend it, or the file is cut off."
        ) from None
    except UserError:
        raise
    except (ValueError, TypeError) as error:
        raise UserError(f"{path} is not valid OBO ({error}). Mend it.") from None
    if not terms:
        raise UserError(f"{path} is empty of live terms. Give another release.")
    ontology = Ontology((parsed.metadata.data_version or "unversioned").strip(), terms)
    try:
        ontology.parents_first()
    except graphlib.CycleError as error:
        raise UserError(f"{path}: is_a forms a cycle, {' > '.join(error.args[1])}. Remove one of its links.") from None
    return ontology


def _term(term: Any, terms: dict[str, Any], path: Path) -> Term:
    name = (term.name or term.id).strip()
    kinds = {s.description.strip(): s.type.id if s.type else "" for s in sorted(term.synonyms) if s.description.strip()}
    synonyms = sorted(s for s, kind in kinds.items() if s.lower() != name.lower() and kind != "obsolete_synonym")
    parents = term._ontology()._terms.lineage[term.id].sup  # `superclasses` is slow, and hides a link to itself
    if term.id in parents:
        raise UserError(f"{path}: is_a forms a cycle, {term.id} > {term.id}. Remove that link.")
    lay = [synonym for synonym in synonyms if kinds[synonym] == "layperson"]
    live_parents = sorted(parent for parent in parents if not terms[parent].obsolete)
    return Term(term.id, name, str(term.definition or ""), synonyms, lay, live_parents)


def import_ontology(source: Path, out: Path) -> None:
    """Parse once, for the many jobs that need the terms."""
    read_ontology(source).write(out)
