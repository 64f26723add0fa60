"""Each document's findings as a GA4GH Phenopacket, version 2. It holds terms, and none of the note's text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lucidvec.corpus.notes import Note
from lucidvec.errors import UserError
from lucidvec.io.files import fingerprint, write_json
from lucidvec.mapping.annotate.annotator import Mention
from lucidvec.mapping.annotate.finder import Finder
from lucidvec.version import VERSION

MAX_NAME_CHARACTERS = 60  # of a file; at four bytes each this stays within every file system's limit
OBO = "http://purl.obolibrary.org/obo/"
_KNOWN_NAMES = {"HP": "Human Phenotype Ontology"}
Statuses = dict[str, set[str]]  # all that a patient's notes say of each id


def write_phenopackets(annotated: Iterable[tuple[Note, list[Mention]]], finder: Finder, folder: Path) -> None:
    """Write a file for each document's name. Documents of one name are one patient."""
    example = finder.ontology.terms[0].id
    if not re.fullmatch(r"[\w.-]+:[^/\s]+", example):
        raise UserError(f"Phenopackets need ids with a prefix, as HP:0001250 has and {example} has not. Write a table.")
    patients: dict[str, Statuses] = {}
    for note, mentions in annotated:
        statuses = patients.setdefault(note.name, defaultdict(set))
        for mention in mentions:
            if mention.subject == "patient":
                statuses[mention.id].add(mention.status)
    folder.mkdir(parents=True)
    used: set[str] = set()
    for name, statuses in patients.items():
        stem = re.sub(r"[^\w-]+", "_", name)[:MAX_NAME_CHARACTERS]
        if not stem or stem.casefold() in used:
            stem += f"-{fingerprint(name)}"
        used.add(stem.casefold())
        write_json(folder / f"{stem}.json", _phenopacket(name, _features(statuses, finder), finder))


def _features(statuses: Statuses, finder: Finder) -> list[dict[str, Any]]:
    """The present findings, and as excluded those that are absent and that nothing else contradicts.

    The format has no place for an uncertain finding. To exclude a term is to exclude all below it, so "normal ears"
    is left out beside "low-set ears".
    """
    rows = finder.ontology.rows
    possible = [rows[term_id] for term_id, said in statuses.items() if said != {"absent"}]
    features: list[dict[str, Any]] = []
    for term_id, said in statuses.items():
        term = {"id": term_id, "label": finder.ontology.terms[rows[term_id]].name}
        if "present" in said:
            features.append({"type": term})
        elif said == {"absent"} and not any(finder.is_above(rows[term_id], other) for other in possible):
            features.append({"type": term, "excluded": True})
    return features


def _phenopacket(name: str, features: list[dict[str, Any]], finder: Finder) -> dict[str, Any]:
    """One patient's packet, which names the ontology of each prefix that it uses."""
    ids = [feature["type"]["id"] for feature in features] or [finder.ontology.terms[0].id]
    resources = [
        {
            "id": prefix.lower(),
            "name": _KNOWN_NAMES.get(prefix, prefix),
            "url": f"{OBO}{prefix.lower()}.owl",
            "version": finder.ontology.release.rpartition("/")[2],
            "namespacePrefix": prefix,
            "iriPrefix": f"{OBO}{prefix}_",
        }
        for prefix in sorted({term_id.partition(":")[0] for term_id in ids})
    ]
    return {
        "id": name,
        "subject": {"id": name},
        "phenotypicFeatures": features,
        "metaData": {
            "created": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "createdBy": f"lucidvec {VERSION}",
            "resources": resources,
            "phenopacketSchemaVersion": "2.0",
        },
    }
