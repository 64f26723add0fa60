"""Telling apart the files that PubMed's Save and Send to buttons write, most of which are named `.txt`."""

import re
from itertools import takewhile
from typing import Literal

from lucidvec.corpus import tagged_export, text_export

Export = Literal["tagged", "abstracts", "csv", "summary", "pmids"]
TAGGED_SUFFIXES = (".nbib", ".ris")

# A table to which someone has added the abstracts is an ordinary one.
_CSV_HEADER = re.compile(r'(?i)"?PMID"?[,;\t] ?"?Title"?[,;\t] ?"?Authors\b(?!.*abstract)')
_FIRST_SUMMARY = re.compile(r"1: .*\. PMID: \d+(; PMCID: PMC\d+)?\.$")
_PMID = re.compile(r"[1-9]\d{3,8}")


def export_kind(start: bytes, suffix: str) -> Export | None:
    """Which export a file is, judging by its first bytes. Prose that quotes a record further down is none.

    >>> export_kind(b"PMID- 123\\nOWN - NLM\\n", ".txt")
    'tagged'
    >>> export_kind(b"Asthma is common.\\n", ".txt") is None
    True
    """
    if start.startswith(b"<?xml") or b"\0" in start:
        return None
    lines = start.decode("utf-8-sig", errors="replace").strip().splitlines()
    if not lines:
        return None
    if suffix in TAGGED_SUFFIXES or tagged_export.starts_with_record(lines):
        return "tagged"
    if _CSV_HEADER.match(lines[0]):
        return "csv"
    if _is_pmid_list(lines):
        return "pmids"
    if _is_summary(lines):
        return "summary"
    return "abstracts" if text_export.starts_with_record(lines) else None


def _is_pmid_list(lines: list[str]) -> bool:
    """Whether each line is a PMID. The last of several may have been cut short."""
    whole_lines = lines[:-1] or lines
    return lines[-1].isdigit() and all(_PMID.fullmatch(line.strip()) for line in whole_lines if line.strip())


def _is_summary(lines: list[str]) -> bool:
    """Whether the text opens with a numbered citation that ends in its PMID."""
    first_block = takewhile(bool, map(str.strip, lines))
    return bool(_FIRST_SUMMARY.match(" ".join(first_block)))
