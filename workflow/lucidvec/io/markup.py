"""Parsing XML without loading anything from outside it, within stated limits."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import IO, Any, TypeAlias

from lxml import etree

from lucidvec.errors import UserError

Element: TypeAlias = Any
MAX_DOCUMENT_BYTES = 64 * 2**20
# Without `huge_tree`, libxml2 also refuses elements nested past 256 and runaway entities.
_SAFE = {"resolve_entities": False, "no_network": True, "load_dtd": False, "remove_comments": True, "remove_pis": True}
_TOO_LARGE = f"a document is past the limit of {MAX_DOCUMENT_BYTES >> 20} MB"


class BadDocumentError(UserError):
    """One article is unusable; those beside it may be fine."""


def parse(stream: IO[bytes], *unread: str) -> Element:
    """Elements named in `unread` are emptied before parsing, if that leaves the document well formed."""
    data = stream.read(2**20)
    if len(data) == 2**20:
        data += stream.read(MAX_DOCUMENT_BYTES)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise BadDocumentError(_TOO_LARGE)
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(reduce(_emptied, unread, data).lstrip(), etree.XMLParser(**_SAFE))
    try:
        return etree.fromstring(data.lstrip(), etree.XMLParser(**_SAFE))
    except etree.XMLSyntaxError as error:
        raise BadDocumentError(f"the XML is damaged or cut off ({error.msg})") from None


def _emptied(data: bytes, name: str) -> bytes:
    *closed, rest = data.split(f"</{name}>".encode())
    before = [part.rpartition(f"<{name}".encode())[0] for part in closed]
    return f"<{name}/>".encode().join([*before, rest]) if all(before) else data  # else some are nested


def records(stream: IO[bytes], name: str, *tags: str) -> Iterator[Element]:
    """The elements with these local names, from a file of any size. Each is freed after use."""
    parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], **_SAFE)
    pending = 0
    try:
        while chunk := stream.read(2**16):
            parser.feed(chunk)
            pending += len(chunk)
            for _, element in parser.read_events():
                yield element
                _free(element)
                pending = 0
            if pending > MAX_DOCUMENT_BYTES:
                raise UserError(f"{name}: {_TOO_LARGE}.")
        parser.close()
    except etree.XMLSyntaxError as error:
        raise UserError(f"{name} is damaged or cut off ({error.msg}). Download or save it again.") from None


def _free(record: Element) -> None:
    """Empty a record, and drop all that ended before it: a record's wrapper may hold more than the record."""
    record.clear()
    for element in (record, *record.iterancestors()):
        while element.getprevious() is not None and (parent := element.getparent()) is not None:
            del parent[0]
