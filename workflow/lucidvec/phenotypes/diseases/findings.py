"""A patient's findings: as a file gives them, and as terms that can be scored."""

from typing import Literal, NamedTuple

from lucidvec.phenotypes.diseases.profiles import Profiles

Status = Literal["present", "absent", "uncertain"]
PHENOTYPIC_ABNORMALITY = "HP:0000118"


class Patient(NamedTuple):
    """All that is read of a patient for ranking: a name, and pairs of an id as it was written and its status."""

    name: str
    findings: list[tuple[str, Status]]


class Findings(NamedTuple):
    """Distinct terms, as rows of the ontology, and a note on each kind of finding that was left out."""

    present: list[int]
    uncertain: list[int]
    absent: list[int]
    notes: list[str]

    @property
    def can_rank(self) -> bool:
        """Whether there is something to explain. Absent findings alone point to no disease."""
        return bool(self.present or self.uncertain)


def usable_findings(patient: Patient, profiles: Profiles) -> Findings:
    """Resolve old ids, and settle repeats: a finding that was once present is present, and absent outweighs uncertain.

    A present finding also overrules the absence of any broader one.
    """
    ontology = profiles.ontology
    terms: dict[Status, set[int]] = {"present": set(), "uncertain": set(), "absent": set()}
    unknown, not_phenotypes = [], []
    for term_id, status in patient.findings:
        live = ontology.resolve(term_id)
        if live is None:
            unknown.append(term_id)
        elif _is_phenotype(ontology.rows[live], profiles):
            terms[status].add(ontology.rows[live])
        else:
            not_phenotypes.append(term_id)

    implied = {int(above) for term in terms["present"] for above in profiles.ancestors(term)}
    absent = terms["absent"] - implied
    uncertain = [term for term in terms["uncertain"] - implied if absent.isdisjoint(profiles.ancestors(term))]
    contradicted = [ontology.terms[term].id for term in sorted(terms["absent"] & implied)]
    left_out = {
        "unknown to this release of the ontology": unknown,
        "no phenotypic abnormality": not_phenotypes,
        "given as absent, but it or a kind of it is present": contradicted,
    }
    notes = [f"left out {', '.join(dict.fromkeys(ids))} ({reason})" for reason, ids in left_out.items() if ids]
    return Findings(sorted(terms["present"]), sorted(uncertain), sorted(absent), notes)


def _is_phenotype(term: int, profiles: Profiles) -> bool:
    """Whether a term is a finding, and not a mode of inheritance, say. In an ontology other than HPO, all are."""
    root = profiles.ontology.rows.get(PHENOTYPIC_ABNORMALITY)
    return root is None or (term != root and root in profiles.ancestors(term))
