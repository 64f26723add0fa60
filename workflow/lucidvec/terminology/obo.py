"""OBO files, parsed by fastobo (pronto's parser) once they are reduced to the fields that we read.

fastobo refuses a whole file for a flaw in any cross-reference, qualifier or comment, and published files have many.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

from lucidvec.errors import UserError
from lucidvec.terminology.draft import MAX_TERMS, Draft, Entry, Synonym
from lucidvec.terminology.ontology import SCOPES
from lucidvec.terminology.source import Source

OBO_START = r"(?m)^[ \t]*(?:format-version[ \t]*:|\[(?:Term|Typedef|Instance)\])"
MAX_FIELD_CHARACTERS = 100_000
_ID_TAGS = {"id": "id", "is_a": "is_a", "alt_id": "alt_id", "replaced_by": "replaced_by", "use_term": "replaced_by"}
# OBO 1.0 has a tag for each scope. A synonym that states none is RELATED, by the specification.
_SYNONYM_TAGS = {"synonym": "RELATED"} | {f"{scope.lower()}_synonym": scope for scope in SCOPES}
_READ_TAGS = {*_ID_TAGS, *_SYNONYM_TAGS, "name", "def", "is_obsolete"}
_STANZA = re.compile(r"\[(\w+)\]\s*(?:!.*)?")
# The text ends at the first quotation mark that only a scope and a type part from the cross-references.
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.|")*?)"([^"\[{!]*+)(?:[\[{!]|$)')
_ID = re.compile(r"(?:\\.|[^\s!{\\])+")
# A space must come first: `X!Tandem` and `N{6}-methyl` are names.
_COMMENT = re.compile(r"\s!.*")
_QUALIFIERS = re.compile(r'\s\{[^\s={}]++\s*=(?:"(?:\\.|[^"\\])*+"|[^"{}])*+\}\s*(?:!.*)?$')
_SPECIAL = re.compile(r'\\.|[\\"!{}]')
_NOT_A_LETTER = re.compile(r"\\.|\W")


def read_obo(source: Source) -> Draft:
    import fastobo

    source.check_count([b"[Term]"], MAX_TERMS, "terms")
    draft = Draft(source.name)
    reduced = io.BytesIO()
    for stanza in _reduced_stanzas(source, draft):
        reduced.write("".join(stanza).encode())
    reduced.seek(0)
    try:
        for frame in fastobo.iter(reduced, threads=1):
            entry = draft.entry(frame.id.unescaped)
            for clause in frame:
                _add(entry, clause)
    except SyntaxError as error:
        raise _invalid(source, error.lineno or 1, error.msg) from None
    _check_whole(source, draft)
    return draft


def _reduced_stanzas(source: Source, draft: Draft) -> Iterator[list[str]]:
    """The terms in strict OBO, a line for a line so that numbers hold. The header's release goes to the draft."""
    stanza, stanza_line, lines = "", 0, list[str]()
    last_number, last_line = 0, ""
    for number, line in source.lines():
        if line := line.strip().lstrip("\ufeff"):
            last_number, last_line = number, line
        if line.startswith("[") and (found := _STANZA.fullmatch(line)):
            yield _id_first(lines, source, stanza_line)
            stanza, stanza_line = found[1], number
            lines = ["[Term]\n" if stanza == "Term" else "\n"]
            continue
        tag, _, value = line.partition(":")
        tag, value = tag.rstrip(), value.lstrip()
        if not stanza and tag == "data-version":
            draft.release = _COMMENT.sub("", value)
        is_read = stanza == "Term" and tag in _READ_TAGS and value
        try:
            lines.append(_reduced(tag, value) + "\n" if is_read else "\n")
        except ValueError as error:
            raise _invalid(source, number, str(error)) from None
    if stanza == "Term" and not re.match(r"!|[^:]+:.", last_line):
        raise _invalid(source, last_number, "the last line is unfinished")
    yield _id_first(lines, source, stanza_line)


def _id_first(stanza: list[str], source: Source, number: int) -> list[str]:
    """Move a term's id to its second line, where fastobo expects it."""
    if stanza[:1] == ["[Term]\n"]:
        places = [at for at, line in enumerate(stanza) if line.startswith("id:")]
        if len(places) != 1:
            raise _invalid(source, number, f"this [Term] has {len(places)} ids")
        stanza.insert(1, stanza.pop(places[0]))
    return stanza


def _reduced(tag: str, value: str) -> str:
    """One field without its cross-references, qualifiers and comment."""
    if len(value) > MAX_FIELD_CHARACTERS:
        raise ValueError(f"`{tag}` is past the limit of {MAX_FIELD_CHARACTERS:,} characters")
    if tag in _ID_TAGS:
        found = _ID.match(value)
        return f"{_ID_TAGS[tag]}: {_escaped_id(found[0])}" if found else ""
    if tag == "is_obsolete":
        return "is_obsolete: true" if value.lower().startswith(("true", "1")) else ""
    if tag == "name":
        return f"name: {_escaped(_COMMENT.sub('', _QUALIFIERS.sub('', value)))}"
    if found := _QUOTED.match(value):
        text, words = _escaped(found[1]), found[2].split()
    elif value.startswith('"'):
        raise ValueError("a quotation mark is never closed")
    else:
        text, words = _escaped(_COMMENT.sub("", value)), []
    if tag == "def":
        return f'def: "{text}" []'
    scope = words.pop(0).upper() if words and words[0].upper() in SCOPES else _SYNONYM_TAGS[tag]
    return f'synonym: "{text}" {scope} {_escaped_id(words[0]) if words else ""} []'


def _escaped(text: str) -> str:
    """Escape the marks that are syntax, and keep the escapes that are there. fastobo lacks `\\W`, a space."""
    return _SPECIAL.sub(lambda found: " " if found[0] == r"\W" else found[0].rjust(2, "\\"), text)


def _escaped_id(term_id: str) -> str:
    """Escape the colons too, or fastobo would hold ids that are addresses to the grammar of those."""
    return _NOT_A_LETTER.sub(lambda found: found[0].rjust(2, "\\"), term_id)


def _add(entry: Entry, clause: Any) -> None:
    match clause.raw_tag():
        case "name":
            entry.names.append(clause.name)
        case "def":
            entry.definition = entry.definition or clause.definition
        case "synonym":
            synonym = clause.synonym
            kind = synonym.type.unescaped if synonym.type else ""
            entry.synonyms.append(Synonym(synonym.desc, synonym.scope, kind))
        case "is_a":
            entry.parents.append(clause.term.unescaped)
        case "alt_id":
            entry.alt_ids.append(clause.alt_id.unescaped)
        case "replaced_by":
            entry.replaced_by.append(clause.term.unescaped)
        case "is_obsolete":
            entry.is_obsolete = True


def _check_whole(source: Source, draft: Draft) -> None:
    """Refuse a file that ends too early. OBO has no closing mark, but releases are in order of id.

    A subset lacks parents from all over its ontology; a cut file lacks only those that would follow its last term.
    """
    last = next(reversed(draft.entries), "")
    prefix = last.partition(":")[0] + ":"
    missing = [parent for parent in draft.missing_parents() if parent.startswith(prefix)]
    if not missing or missing[0] < max(term_id for term_id in draft.entries if term_id.startswith(prefix)):
        return
    ends_in_terms = source.data.rfind(b"[Term]") >= source.data.rfind(b"[Typedef]")
    if ends_in_terms and not re.search(r"(?m)^import:", source.start):
        raise UserError(
            f"{source.name} seems cut off: it ends at {last}, and the parent {missing[0]} is missing. "
            "Download it again, or add that term."
        )


def _invalid(source: Source, number: int, reason: str) -> UserError:
    return UserError(f"{source.name}, line {number}: this is not valid OBO ({reason}). Fix it, or the file is cut off.")
