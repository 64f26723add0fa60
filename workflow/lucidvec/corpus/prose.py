"""The prose of JATS articles and MEDLINE abstracts: no tables, references, formulas or citation marks."""

import re
from collections.abc import Callable, Iterator
from html.entities import html5
from typing import IO

from lxml import etree

from lucidvec.corpus.abstracts import Abstract, Deletion, latest
from lucidvec.io import markup
from lucidvec.io.markup import Element


def _tags(names: str) -> list[str]:
    return [f"{{*}}{name}" for name in names.split()]


_NOT_PROSE = _tags(
    """table-wrap table-wrap-group table array fig fig-group graphic inline-graphic media supplementary-material
    inline-supplementary-material ref-list mixed-citation element-citation citation fn fn-group disp-formula
    disp-formula-group inline-formula DispFormula math tex-math chem-struct chem-struct-wrap code preformat
    title label object-id kwd-group sec-meta glossary ack permissions uri email"""
)
_BLOCKS = _tags("p list-item term def td disp-quote verse-line speaker attrib AbstractText")
_CITING = {"bibr", "ref", "fn", "table-fn", "author-notes", None}
_BREAK, _CITATION = "\u2029", "\ue000"  # markers that survive flattening the tree to text
_CITATION_RUN = re.compile(rf"{_CITATION}[\s,;–−{_CITATION}-]*")
_ADDRESS = re.compile(r"\s*(https?:|ftp:|www\.)")
Flatten = Callable[[Element], list[str]]  # an element's paragraphs


def paragraphs(part: Element) -> list[str]:
    """Flatten an element, destroying it. Inline markup joins its neighbours; what is cut leaves a space."""
    for element in part.iter(*_NOT_PROSE, "{*}break"):
        element.tail = f" {element.tail or ''}"
    etree.strip_elements(part, *_NOT_PROSE, with_tail=False)
    for element in list(part.iter("{*}xref", "{*}ext-link")):
        is_xref = element.tag.endswith("xref")
        if (element.get("ref-type") in _CITING) if is_xref else _ADDRESS.match(element.text or ""):
            element.clear(keep_tail=True)
            element.text = _CITATION
        elif is_xref and not (element.text or "x")[0].isalpha():
            element.text = f" {element.text}"
    replace_entities(part)
    for element in part.iter(*_BLOCKS):
        element.text = _BREAK + (element.text or "")
        element.tail = _BREAK + (element.tail or "")
    text = etree.tostring(part, method="text", encoding="unicode", with_tail=False).replace("\n", " ")
    text = _CITATION_RUN.sub(" ", text).replace("[ ]", " ").replace("( )", " ")
    return [paragraph for piece in text.split(_BREAK) if (paragraph := piece.strip())]


def replace_entities(part: Element) -> None:
    """Turn named entities into text. The DTD is never loaded, but its names are HTML's."""
    for element in part.iter(etree.Entity):
        element.tail = html5.get(f"{element.name};", " ") + (element.tail or "")
    etree.strip_elements(part, etree.Entity, with_tail=False)


def jats_paragraphs(article: Element) -> list[str]:
    """Abstracts, then the body. Sub-articles (reviews and replies) and back matter stay out."""
    parts = article.findall("{*}front/{*}article-meta/{*}abstract") + article.findall("{*}body")
    return [paragraph for part in parts for paragraph in paragraphs(part)]


def abstract_paragraphs(abstract: Element) -> list[str]:
    """The sections of a MEDLINE abstract, without their labels."""
    return [text for section in abstract.findall("{*}AbstractText") for text in paragraphs(section)]


def medline_abstracts(stream: IO[bytes], name: str, flatten: Flatten = abstract_paragraphs) -> Iterator[Abstract]:
    """The abstracts of MEDLINE XML. Within a file the latest record of a PMID wins, and a deleted one is left out."""
    return latest(_medline_records(stream, name, flatten))


def _medline_records(stream: IO[bytes], name: str, flatten: Flatten) -> Iterator[Abstract | Deletion]:
    for number, record in enumerate(markup.records(stream, name, "MedlineCitation", "BookDocument", "DeleteCitation")):
        if record.tag.endswith("DeleteCitation"):
            yield from (Deletion((deleted.text or "").strip()) for deleted in record.iter("{*}PMID"))
        elif (abstract := _english_abstract(record)) is not None:
            pmid = record.findtext("{*}PMID", "").strip() or f"record {number}"
            topics = {
                heading[0].get("UI"): any(part.get("MajorTopicYN") == "Y" for part in heading)
                for heading in record.iter("{*}MeshHeading")
                if len(heading)
            }
            yield Abstract(pmid, flatten(abstract), [ui for ui, major in topics.items() if major], list(topics))


def _english_abstract(record: Element) -> Element | None:
    """The article's own abstract, or else one in English that an indexer or the publisher added."""
    for abstract in record.iter("{*}Abstract"):
        if len(abstract):
            return abstract
    others = record.iter("{*}OtherAbstract")
    return next((other for other in others if other.get("Language", "eng").lower() in ("eng", "en")), None)
