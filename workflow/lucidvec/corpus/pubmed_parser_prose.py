"""The text of JATS articles and MEDLINE abstracts as pubmed-parser gives it.

It fails on a record that lacks certain metadata, so each abstract is handed over in a record that has those fields.
"""

import io
from copy import deepcopy

from lxml import etree

from lucidvec.corpus.abstracts import non_blank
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
    article = _plain_copy(article)
    body = pubmed_parser.parse_pubmed_paragraph(_as_file(article), all_paragraph=True)
    record = etree.fromstring(_JATS_RECORD)
    record.extend(article.findall(".//abstract"))
    abstract = pubmed_parser.parse_pubmed_xml(_as_file(record))["abstract"]
    return non_blank([abstract, *(paragraph["text"] for paragraph in body)])


def abstract_paragraphs(abstract: Element) -> list[str]:
    """The sections of a MEDLINE abstract, each after its label."""
    medline_parser = optional_import("pubmed_parser").medline_parser
    abstract = _plain_copy(abstract)
    abstract.tag = "Abstract"  # it may be an OtherAbstract
    record = etree.fromstring(_MEDLINE_RECORD)
    record.find("MedlineCitation/Article").append(abstract)
    fields = medline_parser.parse_article_info(
        record, year_info_only=True, nlm_category=False, author_list=False, reference_list=False
    )
    return non_blank(fields["abstract"].split("\n"))


def _plain_copy(original: Element) -> Element:
    """A copy without entities and namespaces, which it cannot read, or line breaks, which would end sentences."""
    part = deepcopy(original)  # the original's tree may still be in the parser
    replace_entities(part)
    for element in part.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.text = element.text and element.text.replace("\n", " ")
        element.tail = element.tail and element.tail.replace("\n", " ")
        if element.tag != "AbstractText":  # whose label is text
            element.attrib.clear()
    etree.cleanup_namespaces(part)
    return part


def _as_file(element: Element) -> io.BytesIO:
    return io.BytesIO(etree.tostring(element, with_tail=False))
