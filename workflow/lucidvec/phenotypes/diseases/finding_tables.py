"""Tables of findings: `patient id status`, as people write them and as `annotate` and `map` do."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from lucidvec.compute.progress import say
from lucidvec.errors import UserError
from lucidvec.io.files import plain_stem
from lucidvec.io.tables.columns import Roles, Table, read_table
from lucidvec.io.tables.header import header_key
from lucidvec.phenotypes.diseases.findings import Patient, Status
from lucidvec.settings import Layout

ROLES: Roles = {
    "the patient": (
        "patient", "patient id", "document", "subject id", "case", "case id", "individual", "individual id", "sample",
        "sample id", "proband", "participant", "participant id", "mrn",
    ),
    "the finding's id": ("hpo id", "hpo ids", "hpo term id", "term id", "hp id", "id"),
}  # fmt: skip
_PATIENT_KEYS = [header_key(header) for header in (*ROLES["the patient"], "subject")]
_FINDING_HEADERS = ("name", "phrase", "finding", "phenotype", "feature", "symptom", "term", "label")
_STATUS_HEADERS = ("status", "presence", "present", "observed", "state", "assertion")
_ABSENCE_HEADERS = ("excluded", "negated", "absent", "negation")  # under which "yes" means absent
# Cells, as `header_key` writes them. None is for a finding that nobody looked for.
_STATUSES: dict[str, Status | None] = {
    **dict.fromkeys(("present", "observed", "positive", "affirmed"), "present"),
    **dict.fromkeys(("absent", "excluded", "negated", "negative", "not", "notpresent", "notobserved"), "absent"),
    **dict.fromkeys(("uncertain", "possible", "probable", "suspected"), "uncertain"),
    **dict.fromkeys(("unknown", "na", "nd", "notassessed", "notexamined"), None),
}
_YES = ("yes", "y", "true", "1", "1.0", "+", "x")
_NO = ("no", "n", "false", "0", "0.0", "-")
_OTHERS = ("other", "relative", "family", "mother", "father", "sibling")  # under `subject`
_ID = re.compile(r"\b[A-Za-z]+[:_] ?\d{4,}\b")
_HPO_ID = re.compile(r"\bHP[:_] ?\d{7}\b", re.IGNORECASE)
_SAYS_ABSENT = re.compile("exclu|absen|negat|^not(?!e)")  # in a header, such as `Excluded HPO terms`


def table_patients(stream: IO[bytes], file: str, layout: Layout) -> list[Patient]:
    """The patients of a CSV, TSV or xlsx file."""
    return patients_in(read_table(stream, file, layout, ROLES, _guess))


def patients_in(table: Table) -> list[Patient]:
    """Gather a table's rows by patient. If one column plays both roles, all rows are of one patient."""
    patient_at, id_at, *chosen = table.positions
    keys = [header_key(cell) for cell in table.header]
    absent_ids_at = _absent_ids_columns(table, keys)
    status_at = chosen[0] if chosen else _status_column(table, keys, absent_ids_at)
    subject_at = _column(keys, ["subject"])
    rank_at = _column(keys, ["rank"])
    if patient_at == id_at:
        say(f"{table.name}: no column is headed `patient`, so all rows are taken for one patient")
    patients: dict[str, Patient] = {}
    for line, cells in table.rows:
        name = plain_stem(Path(table.name)) if patient_at == id_at else cells[patient_at].strip()
        if not name:
            raise UserError(f"{table.name}, line {line}: '{table.header[patient_at]}' is empty. Fill in every row.")
        patient = patients.setdefault(name, Patient(name, []))
        is_of_another = subject_at not in (None, patient_at) and header_key(cells[subject_at or 0]) in _OTHERS
        is_runner_up = rank_at is not None and cells[rank_at].strip() not in ("1", "1.0", "")
        if is_of_another or is_runner_up:
            continue
        status: Status | None = "present"
        if status_at is not None:
            status = _status(cells[status_at], keys[status_at], f"{table.name}, line {line}")
        patient.findings.extend(_findings(cells[id_at], status))
        patient.findings.extend(finding for at in absent_ids_at for finding in _findings(cells[at], "absent"))
    return list(patients.values())


def _findings(cell: str, status: Status | None) -> Iterator[tuple[str, Status]]:
    """A cell's ids with the row's status, or with their own, as in `HP:0001250; NOT HP:0001263`."""
    for part in re.split(r"[;,|\n]", cell) if _ID.search(cell) else [cell]:
        own = _STATUSES.get(header_key(_ID.sub("", part)), status)
        if own and (_ID.search(part) or part == cell):
            yield from ((term_id, own) for term_id in _ids(part))


def _ids(cell: str) -> list[str]:
    """The ids in a cell, such as `HP:0001250; HP:0001263` or `Seizure (HP:0001250)`; failing any, its whole text."""
    found = [term_id.replace(" ", "") for term_id in _ID.findall(cell)]
    return found or [cell.strip()] * bool(cell.strip())


def _absent_ids_columns(table: Table, keys: list[str]) -> list[int]:
    """The further columns of HPO ids. One that is not headed as absent is refused, since its findings would be lost."""
    if "score" in keys:  # `map` and `annotate` repeat the user's text, which may hold ids
        return []
    others = [at for at in range(len(keys)) if at not in table.positions]
    with_ids = [at for at in others if any(_HPO_ID.search(row.cells[at]) for row in table.rows)]
    for at in with_ids:
        if not _SAYS_ABSENT.search(keys[at]):
            raise UserError(
                f"{table.name}: both '{table.header[table.positions[1]]}' and '{table.header[at]}' hold HPO ids. "
                "Put them in one column, or head one of absent findings `excluded`."
            )
    return with_ids


def _status(cell: str, header: str, where: str) -> Status | None:
    """What a cell says of its finding. An empty one means present."""
    text = cell.strip().casefold()
    if not text:
        return "present"
    if text in _YES + _NO:
        return "present" if (text in _YES) != (header in _ABSENCE_HEADERS) else "absent"
    if header_key(text) in _STATUSES:
        return _STATUSES[header_key(text)]
    raise UserError(f"{where}: '{cell[:40]}' is no status. Write present, absent or uncertain.")


def _status_column(table: Table, keys: list[str], taken: list[int]) -> int | None:
    """The column of statuses, by its header or else by its cells. Yes and no say nothing without a known header."""
    free = [at for at in range(len(keys)) if at not in table.positions + taken]
    if named := [at for header in _STATUS_HEADERS + _ABSENCE_HEADERS for at in free if keys[at] == header]:
        return named[0]
    cells = {at: {row.cells[at].strip().casefold() for row in table.rows} - {""} for at in free}
    in_words = [at for at in free if any(_STATUSES.get(header_key(cell)) for cell in cells[at])]
    if len(in_words) == 1:
        return in_words[0]
    in_signs = [at for at in free if cells[at] & {*_YES, *_NO} and all(map(_is_sign, cells[at]))]
    if unclear := in_words + [at for at in in_signs if len(keys) == 3 or _varies_within_a_patient(table, at)]:
        raise UserError(
            f"{table.name}: the column '{table.header[unclear[0]]}' may say whether a finding is present, or whether "
            "it is absent. Head it `present` or `excluded`, or remove it. Patients need a row a finding, not a column."
        )
    return None


def _is_sign(cell: str) -> bool:
    """Whether a cell says yes, no or not known."""
    return cell in (*_YES, *_NO, "?") or header_key(cell) in _STATUSES


def _varies_within_a_patient(table: Table, at: int) -> bool:
    """Whether a column tells of the findings, and not of the patient, as one headed `consanguinity` does."""
    patient_at, id_at, *_ = table.positions
    pairs = {("" if patient_at == id_at else row.cells[patient_at], row.cells[at]) for row in table.rows}
    return len(pairs) > len({patient for patient, _ in pairs})


def _column(keys: list[str], headers: Iterable[str]) -> int | None:
    """The position of the first of these headers that the table has."""
    return next((keys.index(header) for header in headers if header in keys), None)


def _guess(columns: Sequence[Sequence[str]]) -> tuple[list[int], bool] | None:
    """Find the column with most ids, HPO's above all. Patients are under their header, or else in the first column."""
    counts = [sum(bool(_ID.search(cell)) for cell in column) for column in columns]
    hpo_counts = [sum(bool(_HPO_ID.search(cell)) for cell in column) for column in columns]
    unnegated = [at for at, column in enumerate(columns) if not _is_absence_header(column[0])]
    id_at = max(unnegated, key=lambda at: (hpo_counts[at], counts[at], at), default=None)
    if id_at is None or not counts[id_at]:
        return None
    has_header = not _ID.search(columns[id_at][0])
    if has_header and (named := _column([header_key(column[0]) for column in columns], _PATIENT_KEYS)) is not None:
        return [named, id_at], True
    is_status = header_key(columns[0][-1]) in _STATUSES
    is_label = header_key(columns[0][0]) in _FINDING_HEADERS and _is_one_to_one(columns[0], columns[id_at])
    return [id_at if is_status or is_label else 0, id_at], has_header


def _is_absence_header(cell: str) -> bool:
    """Whether a column's first cell heads absent findings. `Absent speech (HP:0001344)` is itself a finding."""
    return bool(_SAYS_ABSENT.search(header_key(cell))) and not _ID.search(cell)


def _is_one_to_one(names: Sequence[str], id_cells: Sequence[str]) -> bool:
    """Whether each name goes with one id, as a finding's does and a patient's seldom does."""
    pairs = {(name, term_id) for name, cell in zip(names, id_cells, strict=True) for term_id in _ids(cell)}
    return len(pairs) == len({name for name, _ in pairs})
