"""Titles and abstracts from PubMed's format "Abstract (text)".

It has no tags. A record is a run of blocks between blank lines, from a numbered one to the identifiers:

    article: citation, title, authors, notes, abstract, notes, identifiers
    book:    title, authors, citation, notes, abstract, notes, identifiers
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from lucidvec.corpus.abstracts import SECTION_LABEL, Abstract, check_record_size, exported_abstract

_NUMBER = re.compile(r"\d+[.:] +")
# "J Asthma. 2020 Nov 16;87(6):680-8."
_JOURNAL_CITATION = re.compile(
    r"""[^.]{1,200} (\.\ [^.]{1,80}){0,3}  # the journal, whose name may hold full stops
    \.\ (1[89]|20)\d\d                     # the year
    (\ [A-Z][\w -]{2,20})? [;:.(]          # the month and day, or season""",
    re.VERBOSE,
)
# "In: A Book [Internet]. Town: Publisher; 2020." for a chapter, and "Town: Publisher; 2020." for a whole book.
_BOOK_CITATION = re.compile(r"In: .*; (1[89]|20)\d\d|[^.]{1,80}: [^;]{1,200}; (1[89]|20)\d\d\b.{0,200}$")
# "DOI: 10.1/x PMCID: PMC1 PMID: 123 [Indexed for MEDLINE]"
_IDENTIFIERS = re.compile(r"(?:DOI: .{1,200}? )?(?:PMCID: \S+ +)?PMID: (\d+)(?: +\[[^]]*\])?(?: +PMCID: \S+)?$")
_AFFILIATIONS = "Author information:"
_RETRACTED = "RETRACTED ARTICLE"
_LINKS = (
    "Comment|Erratum|Update|Retraction|Expression of concern|Republished|Corrected and republished"
    r"|Retracted and republished|Reprint|Dataset \w+|Summary for patients|Original report"
)
_NOTE_STARTS = (
    r"\[Article in ",
    _AFFILIATIONS,
    r"(Collaborators|Contributors|Publisher|Conflict of interest statement):",
    rf"({_LINKS}) (in|on|of|for|from)\n",
    r".{0,60}(©|Copyright\b)",
    r"Published by ",
    r".{0,200}All rights reserved",
)
_NOTE = re.compile("|".join(_NOTE_STARTS), re.DOTALL)
_ENDS_IN_INITIALS = re.compile(r" [A-Z]{1,3}(\(\d+\))*\.$")
_MAX_BLOCKS_OF_RECORD = 20  # how far into a file its first record's affiliations or identifiers are sought


def starts_with_record(lines: list[str]) -> bool:
    """Whether a citation opens the text, and affiliations or identifiers follow within one record's blocks."""
    opening = islice(_blocks(lines, name=""), _MAX_BLOCKS_OF_RECORD)
    blocks = [_unwrapped(block) for block in opening if not block.endswith(_RETRACTED)]
    if not any(_IDENTIFIERS.match(block) or block.startswith(_AFFILIATIONS) for block in blocks[2:]):
        return False
    is_article = _JOURNAL_CITATION.match(_unnumbered(blocks[0]))
    return bool(is_article or (_NUMBER.match(blocks[0]) and _is_book(blocks)))


def read_abstracts(lines: Iterable[str], name: str) -> Iterator[Abstract]:
    """Each record's title and abstract."""
    record: list[str] = []
    characters = 0
    for block in _blocks(lines, name):
        text = _unwrapped(block)
        if identifiers := _IDENTIFIERS.match(text):
            yield _abstract(identifiers[1], record)
            record = []
            characters = 0
        elif record or _NUMBER.match(text) or _JOURNAL_CITATION.match(text):  # else a note after the identifiers
            record.append(block)
            characters += len(block)
            check_record_size(characters, name)
    if record:
        yield _abstract("cut off", record)


def _abstract(pmid: str, record: list[str]) -> Abstract:
    """Pick the title and the abstract out of a record's blocks."""
    blocks = [block for block in record if not block.endswith(_RETRACTED)]
    is_book = _is_book(blocks)
    if not is_book:
        blocks = blocks[1:]  # without the citation
    if not blocks:
        return Abstract(pmid, [])
    title = _unwrapped(_unnumbered(blocks[0]) if is_book else blocks[0])
    texts = [_unwrapped(block) for block in blocks[1:] if not _NOTE.match(block)]
    if texts and _is_author_list(texts[0]):
        del texts[0]
    if is_book and texts and _BOOK_CITATION.match(texts[0]):
        del texts[0]
    return exported_abstract(pmid, title, _abstract_blocks(texts))


def _is_book(blocks: list[str]) -> bool:
    """Whether a record opens with no journal, and has a book's citation after its title or authors."""
    if not blocks or _JOURNAL_CITATION.match(_unnumbered(_unwrapped(blocks[0]))):
        return False
    return any(_BOOK_CITATION.match(_unwrapped(block)) for block in blocks[1:3])


def _is_author_list(text: str) -> bool:
    """Whether a block is names: most words of prose are in lower case, and few of a list of authors are."""
    words = text.split()
    if text == "[No authors listed]":
        return True
    if len(words) < 8 and _ENDS_IN_INITIALS.search(text):  # "van den Berg J."
        return True
    in_lower_case = sum(word.islower() for word in words)
    return in_lower_case <= len(words) / 2


def _abstract_blocks(texts: list[str]) -> list[str]:
    """The first block, and any that continue a structured abstract. The others are translations or licences."""
    if not texts or not SECTION_LABEL.match(texts[0]):
        return texts[:1]
    # PIP marks a second abstract, by the Population Information Program.
    later_sections = [text for text in texts[1:] if SECTION_LABEL.match(text) and not text.startswith("PIP: ")]
    return [texts[0], *later_sections]


def _blocks(lines: Iterable[str], name: str) -> Iterator[str]:
    """The runs of lines between blank ones."""
    stripped = (line.lstrip("\ufeff").strip() for line in lines)  # files that were joined keep their byte-order marks
    for has_text, run in groupby(stripped, key=bool):
        if not has_text:
            continue
        block = []
        characters = 0
        for line in run:
            block.append(line)
            characters += len(line)
            check_record_size(characters, name)
        yield "\n".join(block)


def _unwrapped(block: str) -> str:
    return block.replace("\n", " ")


def _unnumbered(text: str) -> str:
    """A record's first block without its number in the list."""
    number = _NUMBER.match(text)
    return text[number.end() :] if number else text
