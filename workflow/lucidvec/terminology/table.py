"""An ontology as a plain table: id, name and, optionally, synonyms, parents and more."""

import io
import re
from functools import partial

from lucidvec.errors import UserError
from lucidvec.io.tables.columns import Roles, header_key, read_table
from lucidvec.settings import Layout
from lucidvec.terminology.draft import MAX_SYNONYMS, Draft, Entry, Synonym
from lucidvec.terminology.ontology import SCOPES
from lucidvec.terminology.source import Source

_ROLES: Roles = {
    "id": ("id", "term id", "class id", "concept id", "hpo id", "identifier", "curie", "code", "cui"),
    "name": ("name", "label", "term name", "preferred label", "preferred name", "preferred term", "term", "title"),
}
# The other columns, by their header in the singular and without a number, as in `Synonym 2`.
_FIELDS = {
    **dict.fromkeys(["synonym", "alia", "aliase", "alternativename", "altlabel", "entryterm"], "EXACT"),
    **{f"{scope.lower()}synonym": scope for scope in SCOPES},
    **dict.fromkeys(["parent", "parentid", "isa"], "parents"),
    **dict.fromkeys(["definition", "def", "description"], "definition"),
    **dict.fromkeys(["obsolete", "isobsolete"], "is_obsolete"),
    "altid": "alt_ids",
    "replacedby": "replaced_by",
}
_LIKE_AN_ID = re.compile(r"[^\s\d]*\d\S*")


def read_term_table(source: Source) -> Draft:
    """Rows with the same id add up, so a table may also give one synonym a row."""
    source.check_count([b"|", b";"], MAX_SYNONYMS, "synonyms")
    table = read_table(io.BytesIO(source.data), source.name, Layout(), _ROLES, partial(_guess, source.name))
    fields = _fields(table.header, table.positions)
    # Bars part a cell's values. Semicolons do so only in a column with no bar, since a synonym may hold one.
    separators = {at: r"[|\n]" if any("|" in row.cells[at] for row in table.rows) else r"[;\n]" for at in fields}
    draft = Draft(source.name)
    for line, cells in table.rows:
        term_id, name = (cells[at].strip() for at in table.positions)
        if not term_id:
            raise UserError(f"{source.name}, line {line}: the id is empty. Fill it or remove the row.")
        entry = draft.entry(term_id)
        entry.names.append(name)
        for at, field in fields.items():
            _add(entry, field, cells[at].strip(), separators[at])
    return draft


def _fields(header: list[str], taken: list[int]) -> dict[int, str]:
    """What each further column holds. Without a header, the one after the name holds synonyms."""
    keys = {at: header_key(cell).rstrip("0123456789").removesuffix("s") for at, cell in enumerate(header)}
    others = {at: key for at, key in keys.items() if at not in taken}
    if set(keys.values()) == {"column"}:
        return {at: "EXACT" for at in others if at == taken[1] + 1}
    return {at: _FIELDS[key] for at, key in others.items() if key in _FIELDS}


def _add(entry: Entry, field: str, cell: str, separator: str) -> None:
    if field in SCOPES:
        entry.synonyms += [Synonym(text, field) for text in re.split(separator, cell) if text]
    elif field == "definition":
        entry.definition = entry.definition or cell
    elif field == "is_obsolete":
        entry.is_obsolete |= cell.lower() in ("true", "yes", "1")
    else:
        getattr(entry, field).extend(re.findall(r"[^|;,\s]+", cell))


def _guess(name: str, columns: list[list[str]]) -> tuple[list[int], bool]:
    """Take a table with no header as id, name and synonyms, if its first column holds nothing but ids."""
    if len(columns) in (2, 3) and all(map(_LIKE_AN_ID.fullmatch, columns[0])):
        return [0, 1], False
    raise UserError(
        f"{name} is not OBO, obographs JSON, OWL (RDF/XML) or MeSH, nor a table with the columns `id` and `name`. "
        "Give one of those, or add such a header row."
    )
