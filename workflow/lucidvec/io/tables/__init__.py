"""Tables as people save them: one reader for all of them, and writing that keeps text as text."""

from lucidvec.io.tables.grid import TABLE_SUFFIXES
from lucidvec.io.tables.kinds import (
    TEXT_HEADERS,
    read_answers,
    read_categories,
    read_labelled_texts,
    read_pairs,
    read_phrases,
    read_text_column,
)
from lucidvec.io.tables.write import as_text, write_table

__all__ = [
    "TABLE_SUFFIXES", "TEXT_HEADERS", "as_text", "read_answers", "read_categories", "read_labelled_texts", "read_pairs",
    "read_phrases", "read_text_column", "write_table",
]  # fmt: skip
