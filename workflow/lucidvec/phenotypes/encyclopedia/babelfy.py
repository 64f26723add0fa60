"""Paper 2's own linker: Babelfy for the concepts, BabelNet for their neighbours and Wikipedia titles."""

import json
import os
import sqlite3
from pathlib import Path
from typing import Any

from lucidvec.errors import UserError
from lucidvec.io.http import Client
from lucidvec.phenotypes.encyclopedia.index import Index
from lucidvec.phenotypes.encyclopedia.linker import Linked
from lucidvec.phenotypes.encyclopedia.pages import normal_title
from lucidvec.phenotypes.encyclopedia.settings import Babelfy

KEY_VARIABLE = "BABELNET_KEY"
MAX_MESSAGE_CHARACTERS = 500


class BabelfyLinker:
    """Links a phrase to an index's pages through the two services.

    Every good reply is kept in `cache`, so a run that meets the daily quota goes on from there.
    """

    def __init__(self, settings: Babelfy, cache: Path) -> None:
        cache.parent.mkdir(parents=True, exist_ok=True)
        self._settings = settings
        self._client = Client()
        self._cache = sqlite3.connect(cache, isolation_level=None, timeout=60)
        self._cache.execute("CREATE TABLE IF NOT EXISTS replies (request TEXT PRIMARY KEY, reply TEXT)")

    def __call__(self, phrase: str, index: Index) -> Linked:
        concepts = self._concepts(phrase)
        neighbours = [neighbour for concept in concepts for neighbour in self._neighbours(concept)]
        return Linked(self._pages(concepts, index), self._pages(neighbours, index))

    def _concepts(self, phrase: str) -> list[str]:
        """The ids of the concepts that a phrase mentions, without those inside a longer mention."""
        mentions = self._ask(f"{self._settings.babelfy_url}/disambiguate", text=phrase, lang="EN")
        spans = [(mention["charFragment"]["start"], mention["charFragment"]["end"]) for mention in mentions]
        concepts = []
        for mention, span in zip(mentions, spans, strict=True):
            if not any(_is_inside(span, other) for other in spans):
                concepts.append(mention["babelSynsetID"])
        return concepts

    def _neighbours(self, concept: str) -> list[str]:
        """The ids of the first few concepts that one links to."""
        if not self._settings.neighbours:
            return []
        edges = self._ask(f"{self._settings.babelnet_url}/getOutgoingEdges", id=concept)
        edges = [edge for edge in edges if edge.get("language", "EN") in ("EN", "MUL")]
        edges.sort(key=lambda edge: edge["pointer"].get("relationGroup") == "OTHER")  # is-a and part-of first
        targets = list(dict.fromkeys(edge["target"] for edge in edges))
        return targets[: self._settings.neighbours]

    def _pages(self, concepts: list[str], index: Index) -> list[int]:
        """The distinct pages of the index that have the Wikipedia titles of some concepts."""
        pages = []
        for concept in concepts:
            synset = self._ask(f"{self._settings.babelnet_url}/getSynset", id=concept, targetLang="EN")
            senses = [sense["properties"] for sense in synset["senses"]]
            titles = [normal_title(sense["fullLemma"]) for sense in senses if sense["source"] == "WIKI"]
            pages += [index.page(title) for title in titles]
        return [page for page in dict.fromkeys(pages) if page is not None]

    def _ask(self, url: str, **parameters: str) -> Any:
        """The reply to a request, from the cache if it is there. The key is never stored or shown."""
        endpoint = url.rpartition("/")[2]
        request = json.dumps([endpoint, parameters])
        if cached := self._cache.execute("SELECT reply FROM replies WHERE request = ?", (request,)).fetchone():
            return json.loads(cached[0])
        key = os.environ.get(KEY_VARIABLE)
        if not key:
            raise UserError(f"the Babelfy linker needs a key. Set {KEY_VARIABLE}, or use `linker: open`.")
        reply = self._client.get(url, _parse_reply, parameters | {"key": key}, accept=(400, 401, 403))
        if isinstance(reply, dict) and "message" in reply:
            (kept,) = self._cache.execute("SELECT count(*) FROM replies").fetchone()
            message = str(reply["message"]).replace(key, "(the key)")[:MAX_MESSAGE_CHARACTERS]
            raise UserError(
                f'{url} answered: "{message}" The {kept:,} replies so far are cached, so a later run goes on from here.'
            )
        self._cache.execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", (request, json.dumps(reply)))
        return reply


def _parse_reply(body: bytes) -> Any:
    """Parse a list of mentions or edges, a synset, or a message. Anything else is an error, and is never cached."""
    reply = json.loads(body)
    if isinstance(reply, list) or "senses" in reply or "message" in reply:
        return reply
    raise ValueError("not a reply of Babelfy or BabelNet")


def _is_inside(span: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether one span of characters lies within a longer one."""
    return span != other and other[0] <= span[0] and span[1] <= other[1]
