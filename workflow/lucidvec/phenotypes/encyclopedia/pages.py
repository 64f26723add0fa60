"""Pages from Wikipedia's export XML and Cirrus dumps, and those of MeSH's descriptors."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from lucidvec.errors import UserError
from lucidvec.io import markup
from lucidvec.io.files import text_lines
from lucidvec.terminology.mesh import read_descriptors, tree_links

_NOT_PROSE = re.compile(
    r"<!--.*?-->|<ref\b[^>]*/>|<(ref|math|gallery|chem|timeline)\b[^>]*>.*?</\1>|^\{\|.*?^\|\}", re.S | re.M | re.I
)
_END_MATTER = re.compile(r"^==\s*(references|external links|further reading)\s*==", re.M | re.I)
_AMBIGUOUS = re.compile(r"\{\{\s*(disambig\w*|dab)\s*[|}]|\bmay (also )?refer to:", re.I)
_OPENING_CHARACTERS = 300  # of plain text, in which a disambiguation page says that it is one
_OTHER_NAMESPACE = re.compile(r"\s*:?(file|image|category|template|wikipedia|help|portal|wikt|[a-z]{2,3}):\S", re.I)


@dataclass
class Page:
    """An article; or a redirect to another title; or a disambiguation page, which only lists a name's senses."""

    title: str  # empty for a mere document, which gives passages but cannot be linked to
    text: str = ""
    links: list[tuple[str, str]] = field(default_factory=list)  # target and anchor text
    aliases: list[str] = field(default_factory=list)
    redirect: str | None = None
    is_disambiguation: bool = False
    topics: list[str] = field(default_factory=list)  # the MeSH descriptors whose pages this text belongs to


def normal_title(title: str) -> str:
    """A title as Wikipedia stores it: with spaces, a capital and no section.

    >>> normal_title("renal_cyst#Causes")
    'Renal cyst'
    """
    title = " ".join(title.partition("#")[0].replace("_", " ").split())
    return title[:1].upper() + title[1:]


def exported_pages(stream: IO[bytes], name: str) -> Iterator[Page]:
    """The pages of export XML's main namespace, each at its last revision."""
    for page in markup.records(stream, name, "page"):
        if page.findtext("{*}ns", "0") != "0":
            continue
        title = normal_title(page.findtext("{*}title", ""))
        redirect = page.find("{*}redirect")
        if redirect is not None:
            yield Page(title, redirect=normal_title(redirect.get("title", "")))
        elif texts := page.findall("{*}revision/{*}text"):
            yield _from_wikitext(title, texts[-1].text or "")


def _from_wikitext(title: str, wikitext: str) -> Page:
    """A page's prose and its links to articles, without references, tables, pictures and end matter."""
    import mwparserfromhell

    prose = _NOT_PROSE.sub(" ", wikitext)
    body = _END_MATTER.split(prose)[0]
    code = mwparserfromhell.parse(body, skip_style_tags=True)
    code.nodes = [node for node in code.nodes if not _leaves_articles(node)]
    links = [link for link in code.filter_wikilinks() if not _leaves_articles(link)]
    anchors = [(normal_title(str(link.title)), str(link.text or link.title)) for link in links]
    is_disambiguation = title.endswith("(disambiguation)") or bool(_AMBIGUOUS.search(wikitext))
    return Page(title, code.strip_code(), anchors, is_disambiguation=is_disambiguation)


def _leaves_articles(node: object) -> bool:
    """Whether a node of wikitext links to a file, a category, another language or the like."""
    return hasattr(node, "title") and bool(_OTHER_NAMESPACE.match(str(node.title)))


def cirrus_pages(stream: IO[bytes], name: str) -> Iterator[Page]:
    """The pages of a Cirrus dump's main namespace."""
    for number, line in enumerate(text_lines(stream, name), 1):
        try:
            record = json.loads(line.strip() or "{}")
            if record.get("text") and record.get("namespace", 0) == 0:
                yield _from_cirrus(record)
        except (ValueError, AttributeError, KeyError, TypeError):
            raise UserError(f"{name}, line {number}: this is not a Cirrus record. Is the file cut off?") from None


def _from_cirrus(record: dict[str, Any]) -> Page:
    """The page of a Cirrus record, which has plain text and links but no anchor texts."""
    links = [(normal_title(target), "") for target in record.get("outgoing_link") or []]
    redirects = record.get("redirect") or []
    aliases = [normal_title(redirect["title"]) for redirect in redirects if redirect.get("namespace", 0) == 0]
    is_disambiguation = bool(_AMBIGUOUS.search(record["text"][:_OPENING_CHARACTERS]))
    return Page(normal_title(record["title"]), record["text"], links, aliases, is_disambiguation=is_disambiguation)


def mesh_pages(mesh: Path) -> dict[str, Page]:
    """A page with no text yet for each descriptor, by its id, with links up and down the tree."""
    descriptors = read_descriptors(mesh)
    pages = [Page(descriptor.name, aliases=descriptor.entry_terms) for descriptor in descriptors]
    for child, parent in tree_links(descriptors):
        pages[child].links.append((pages[parent].title, ""))
        pages[parent].links.append((pages[child].title, ""))
    return {descriptor.id: page for descriptor, page in zip(descriptors, pages, strict=True)}
