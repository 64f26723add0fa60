"""A user's table of phrases in, the same table with ranked terms out."""

from pathlib import Path
from zipfile import BadZipFile

from platformdirs import user_cache_path

from lucidvec.checksums import code_checksum
from lucidvec.embedding import load
from lucidvec.errors import UserError
from lucidvec.files import checksum, fingerprint, only_file
from lucidvec.mapping.index import MapIndex, build_index, read_index, write_index
from lucidvec.mapping.mapper import MAX_PHRASE_CHARACTERS, Mapper
from lucidvec.matching.word_vectors import MAX_WORDS, WordVectors
from lucidvec.ontology import read_obo
from lucidvec.progress import say
from lucidvec.tables.columns import Table

COLUMNS = ["phrase", "rank", "id", "name", "score", "no_match", "negated", "matched", "explanation"]


def cached_index(ontology: Path, vectors: Path, threads: int) -> MapIndex:
    """Kept in the user's cache folder under its inputs' checksums. It holds nothing of the phrases."""
    embedding = load(vectors, MAX_WORDS)
    key = fingerprint([checksum(only_file(ontology)), checksum(vectors), code_checksum("mapping.index")])
    folder = user_cache_path("lucidvec") / "map" / key
    try:
        return read_index(folder, embedding)
    except (OSError, ValueError, EOFError, BadZipFile):
        terms = read_obo(ontology)
    say(f"building the index of {len(terms.terms):,} terms")
    word_vectors = WordVectors(embedding)
    index = build_index(terms, word_vectors, threads)
    try:
        write_index(index, word_vectors, folder)
    except OSError as error:
        say(f"the index could not be cached in {folder} ({error.strerror})")
    return index


def map_table(
    table: Table, ontology: Path, vectors: Path, top: int, branch: str | None, threshold: float, threads: int
) -> tuple[list[str], list[list[object]]]:
    """The header and rows. The user's other columns follow ours, and a row with no phrase is kept."""
    at = table.positions[0]
    for line, cells in table.rows:
        if len(cells[at]) > MAX_PHRASE_CHARACTERS:
            raise UserError(
                f"{table.name}, line {line}: the phrase is past the limit of {MAX_PHRASE_CHARACTERS:,} characters. "
                "Split it."
            )
    mapper = Mapper(cached_index(ontology, vectors, threads), branch)
    results = mapper.map([cells[at] for _, cells in table.rows if cells[at].strip()], top, threads)
    rows: list[list[object]] = []
    for _, cells in table.rows:
        phrase, others = cells[at], cells[:at] + cells[at + 1 :]
        if phrase not in results:
            rows.append([phrase, *[""] * 4, "true", "false", "", "", *others])
            continue
        matches = results[phrase].matches
        flags = [str(flag).lower() for flag in (matches[0].confidence < threshold, results[phrase].is_negated)]
        rows += [
            [phrase, rank, m.term.id, m.term.name, round(m.confidence, 4), *flags, m.wording, m.explanation, *others]
            for rank, m in enumerate(matches, 1)
        ]
    theirs = [
        f"input_{name}" if name.lower() in COLUMNS else name for name in table.header[:at] + table.header[at + 1 :]
    ]
    return COLUMNS + theirs, rows
