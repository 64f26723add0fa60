"""Annotating a stream of notes in several processes, and writing the result in the format that its name gives."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from lucidvec.compute.progress import say, track
from lucidvec.compute.threads import in_processes
from lucidvec.corpus.notes import Note
from lucidvec.errors import UserError
from lucidvec.io.tables import write_table
from lucidvec.mapping.annotate.annotator import Annotator, Mention
from lucidvec.mapping.review import write_review

COLUMNS = ("document", *Mention._fields)
PAGE_SUFFIXES = (".html", ".htm")
BATCH_CHARACTERS = 30_000  # about a fifth of a second of work
Annotated = tuple[Note, list[Mention]]


def annotate_notes(
    annotator: Annotator, notes: Iterable[Note], nested: bool, threshold: float, threads: int
) -> Iterator[Annotated]:
    """Each note with its mentions, in order. Only a few batches are in memory at a time."""
    batches = _batches(notes)
    first = list(islice(batches, 2))
    if not first:
        raise UserError("no document could be read. Give .txt files, a folder of them, a table, JSON Lines or MEDLINE.")
    workers = threads if threads > 1 and len(first) > 1 else 0
    work = partial(_annotate_batch, annotator=annotator, nested=nested, threshold=threshold)
    return _counted(chain.from_iterable(in_processes(work, chain(first, batches), workers)))


def holds_phenopackets(out: Path) -> bool:
    """Whether a name is that of a folder, which gets a Phenopacket for each document."""
    return out.is_dir() or not out.suffix


def write_annotated(annotated: Iterable[Annotated], annotator: Annotator, out: Path | None, as_packets: bool) -> None:
    """Write Phenopackets, a page, a workbook for review or a table. With no name, print TSV."""
    rows = ((note.name, *mention) for note, mentions in annotated for mention in mentions)
    if out and as_packets:
        from lucidvec.mapping.annotate.phenopackets import write_phenopackets

        write_phenopackets(annotated, annotator.finder, out)
    elif out and out.suffix.lower() in PAGE_SUFFIXES:
        from lucidvec.mapping.annotate.page import write_page

        write_page(annotated, annotator.ontology.release, out)
    elif out and out.suffix.lower() == ".xlsx":
        write_review([*COLUMNS, "context"], _rows_in_context(annotated), out)
    else:
        write_table(COLUMNS, rows, out)


def _rows_in_context(annotated: Iterable[Annotated], width: int = 60) -> Iterator[tuple[object, ...]]:
    """Each mention's row with the text around it, without which a reviewer cannot judge it."""
    for note, mentions in annotated:
        for mention in mentions:
            before = note.text[max(mention.start - width, 0) : mention.start]
            after = note.text[mention.end : mention.end + width]
            yield note.name, *mention, " ".join(f"{before}[{mention.text}]{after}".split())


def _batches(notes: Iterable[Note]) -> Iterator[list[Note]]:
    """The notes in lists of about `BATCH_CHARACTERS`."""
    batch = []
    characters = 0
    for note in notes:
        batch.append(note)
        characters += len(note.text) + len(note.name)
        if characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _annotate_batch(notes: list[Note], annotator: Annotator, nested: bool, threshold: float) -> list[Annotated]:
    """Annotate some notes. One that fails is named and left out."""
    annotated = []
    for note in notes:
        try:
            annotated.append((note, annotator.annotate(note.text, nested, threshold)))
        except Exception as error:  # its message might quote the note
            say(f"skipped {note.name}: a fault in lucidvec ({type(error).__name__}). Please report it.")
    return annotated


def _counted(annotated: Iterable[Annotated]) -> Iterator[Annotated]:
    """Show progress, and at the end how much was found."""
    documents = empty = total = 0
    for note, mentions in track(annotated, "documents"):
        documents += 1
        empty += not mentions
        total += len(mentions)
        yield note, mentions
    say(f"documents: {documents:,}; mentions: {total:,}" + (f"; documents with none: {empty:,}" if empty else ""))
