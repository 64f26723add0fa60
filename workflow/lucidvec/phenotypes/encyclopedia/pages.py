"""Pages from Wikipedia's export XML and Cirrus dumps, or made of MeSH and the abstracts that it indexes."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from lucidvec.corpus.prose import medline_abstracts
from lucidvec.errors import UserError
from lucidvec.io import markup
from lucidvec.io.archives import members
from lucidvec.io.files import text_lines
from lucidvec.terminology.mesh import read_descriptors

_NOT_PROSE = re.compile(
    r"<!--.*?-->|<ref\b[^>]*/>|<(ref|math|gallery|chem|timeline)\b[^>]*>.*?</\1>|^\{\|.*?^\|\}", re.S | re.M | re.I
)
_END_MATTER = re.compile(r"^==\s*(references|external links|further reading)\s*==", re.M | re.I)
_AMBIGUOUS = re.compile(r"\{\{\s*(disambig\w*|dab)\s*[|}]|\bmay (also )?refer to:", re.I)
_OTHER_NAMESPACE = re.compile(r"\s*:?(file|image|category|template|wikipedia|help|portal|wikt|[a-z]{2,3}):\S", re.I)


@dataclass
class Page:
    title: str
    text: str = ""
    links: list[tuple[str, str]] = field(default_factory=list)  # target and anchor text
    aliases: list[str] = field(default_factory=list)
    redirect: str | None = None
    is_disambiguation: bool = False


def normal_title(title: str) -> str:
    title = " ".join(title.partition("#")[0].replace("_", " ").split())
    return title[:1].upper() + title[1:]


def wikipedia_pages(path: Path) -> Iterator[Page]:
    for name, stream in members(path):
        yield from (_cirrus_pages if ".json" in Path(name).name.lower() else _exported_pages)(stream, name)


def _exported_pages(stream: IO[bytes], name: str) -> Iterator[Page]:
    for page in markup.records(stream, name, "page"):
        if page.findtext("{*}ns", "0") != "0":
            continue
        title, redirect = normal_title(page.findtext("{*}title", "")), page.find("{*}redirect")
        if redirect is not None:
            yield Page(title, redirect=normal_title(redirect.get("title", "")))
        elif texts := page.findall("{*}revision/{*}text"):
            yield _from_wikitext(title, texts[-1].text or "")


def _from_wikitext(title: str, wikitext: str) -> Page:
    import mwparserfromhell

    code = mwparserfromhell.parse(_END_MATTER.split(_NOT_PROSE.sub(" ", wikitext))[0], skip_style_tags=True)
    code.nodes = [
        node for node in code.nodes if not (hasattr(node, "title") and _OTHER_NAMESPACE.match(str(node.title)))
    ]
    links = [link for link in code.filter_wikilinks() if not _OTHER_NAMESPACE.match(str(link.title))]
    anchors = [(normal_title(str(link.title)), str(link.text or link.title)) for link in links]
    is_list = title.endswith("(disambiguation)") or bool(_AMBIGUOUS.search(wikitext))
    return Page(title, code.strip_code(), anchors, is_disambiguation=is_list)


def _cirrus_pages(stream: IO[bytes], name: str) -> Iterator[Page]:
    """These dumps have plain text and links, but no anchor texts."""
    for number, line in enumerate(text_lines(stream, name), 1):
        try:
            page = json.loads(line.strip() or "{}")
            if not page.get("text") or page.get("namespace", 0) != 0:
                continue
            links = [(normal_title(target), "") for target in page.get("outgoing_link") or []]
            aliases = [normal_title(r["title"]) for r in page.get("redirect") or [] if r.get("namespace", 0) == 0]
            is_list = bool(_AMBIGUOUS.search(page["text"][:300]))
            yield Page(normal_title(page["title"]), page["text"], links, aliases, is_disambiguation=is_list)
        except (ValueError, AttributeError, KeyError, TypeError):
            raise UserError(f"{name}, line {number}: this is not a Cirrus record. Is the file cut off?") from None


def mesh_pages(medline: list[Path], mesh: Path) -> Iterator[Page]:
    """A descriptor's page is the abstracts that have it as a major topic, and it links along the tree."""
    descriptors = read_descriptors(mesh)
    texts: dict[str, list[str]] = defaultdict(list)
    for name, stream in (member for path in medline for member in members(path)):
        for abstract in medline_abstracts(stream, name):
            for topic in abstract.major_topics:
                texts[topic] += abstract.paragraphs
    at = {number: descriptor.name for descriptor in descriptors for number in descriptor.tree_numbers}
    neighbours = defaultdict(list)
    for number, name in at.items():
        if parent := at.get(number.rpartition(".")[0]):
            neighbours[name].append((parent, ""))
            neighbours[parent].append((name, ""))
    for descriptor in (descriptor for descriptor in descriptors if descriptor.id in texts):
        yield Page(descriptor.name, " ".join(texts[descriptor.id]), neighbours[descriptor.name], descriptor.entry_terms)
