"""An encyclopedia's files: Wikipedia's pages, MEDLINE's indexed abstracts, or any text that a corpus takes."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Literal, cast

from lucidvec.corpus.documents import Intake, read_documents
from lucidvec.corpus.prose import medline_abstracts
from lucidvec.corpus.settings import Extraction
from lucidvec.errors import UserError
from lucidvec.io.archives import members
from lucidvec.phenotypes.encyclopedia.pages import Page, cirrus_pages, exported_pages

Kind = Literal["export", "cirrus", "medline", "ontology"]
# What each kind of file has near its start. Anything else is text.
_SIGNS: dict[Kind, bytes] = {
    "export": rb"\A\W*?(?:<[?!][^>]*>\s*)*<mediawiki\b",
    "cirrus": rb'\A\W*\{\s*"index"\s*:\s*\{|\A\W*\{[^\n]*"(?:namespace|outgoing_link)"\s*:',
    "medline": rb"\A\W*?(?:<[?!][^>]*>\s*)*<(?:PubmedArticleSet|MedlineCitationSet)\b",
    "ontology": rb'^(?:format-version\s*:|\[Term\]|\*NEWRECORD|[ \t{]*"graphs"\s*:)|<(?:rdf:RDF|DescriptorRecordSet)',
}


def read_pages(file: Path, settings: Extraction, intake: Intake, named: bool) -> Iterator[Page]:
    """The pages of a file or an archive. A document that is no article of Wikipedia is a page with no title.

    `named` says that the user gave this very file, and not its folder.
    """
    match _kind(file):
        case "export":
            return chain.from_iterable(exported_pages(stream, name) for name, stream in members(file))
        case "cirrus":
            return chain.from_iterable(cirrus_pages(stream, name) for name, stream in members(file))
        case "medline":
            abstracts = chain.from_iterable(medline_abstracts(stream, name) for name, stream in members(file))
            return (Page("", "\n".join(each.paragraphs), topics=each.major_topics) for each in abstracts)
        case "ontology":
            raise UserError(
                f"{file} is an ontology, whose synonyms and definitions are the answers that terms are scored on. "
                "Leave it out of the encyclopedia."
            )
        case _:
            return (Page("", "\n".join(document)) for document in read_documents(file, settings, intake, named))


def _kind(file: Path) -> Kind | None:
    """The kind of a file, or of the first one in an archive."""
    for _, stream in members(file):
        start = cast(io.BufferedReader, stream).peek()
        return next((kind for kind, sign in _SIGNS.items() if re.search(sign, start, re.MULTILINE)), None)
    return None
