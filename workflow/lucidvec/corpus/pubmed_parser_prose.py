"""The text of JATS articles and MEDLINE abstracts as pubmed-parser gives it.

It stops at missing metadata that we never read, so each abstract is handed over in a record that has those fields.
"""

import io
from copy import deepcopy

from lxml import etree

from lucidvec.corpus.prose import replace_entities
from lucidvec.errors import optional_import
from lucidvec.io.markup import Element

_JATS_RECORD = '<article><pub-date pub-type="ppub"><year>2000</year></pub-date></article>'
_MEDLINE_RECORD = (
    "<PubmedArticle><MedlineCitation><Article><Journal><JournalIssue><PubDate/></JournalIssue></Journal></Article>"
    "</MedlineCitation></PubmedArticle>"
)


def jats_paragraphs(article: Element) -> list[str]:
    """All abstracts as one paragraph, then every paragraph of the body, whether or not it cites anything."""
    pubmed_parser = optional_import("pubmed_parser")
    _simplify(article)
    body = pubmed_parser.parse_pubmed_paragraph(_as_file(article), all_paragraph=True)
    record = etree.fromstring(_JATS_RECORD)
    record.extend(article.findall(".//abstract"))
    abstract = pubmed_parser.parse_pubmed_xml(_as_file(record))["abstract"]
    return _stripped([abstract, *(paragraph["text"] for paragraph in body)])


def abstract_paragraphs(abstract: Element) -> list[str]:
    """The sections of a MEDLINE abstract, each after its label."""
    medline_parser = optional_import("pubmed_parser").medline_parser
    abstract = deepcopy(abstract)  # the original's tree is still being parsed
    _simplify(abstract)
    abstract.tag = "Abstract"  # it may be an OtherAbstract
    record = etree.fromstring(_MEDLINE_RECORD)
    record.find("MedlineCitation/Article").append(abstract)
    fields = medline_parser.parse_article_info(
        record, year_info_only=True, nlm_category=False, author_list=False, reference_list=False
    )
    return _stripped(fields["abstract"].split("\n"))


def _simplify(part: Element) -> None:
    """Remove entities and namespaces, which it cannot read, and line breaks, which would end sentences."""
    replace_entities(part)
    for element in part.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.text = element.text and element.text.replace("\n", " ")
        element.tail = element.tail and element.tail.replace("\n", " ")
        if element.tag != "AbstractText":  # whose label is text
            element.attrib.clear()
    etree.cleanup_namespaces(part)


def _as_file(element: Element) -> io.BytesIO:
    return io.BytesIO(etree.tostring(element, with_tail=False))


def _stripped(texts: list[str]) -> list[str]:
    return [paragraph for text in texts if (paragraph := text.strip())]
