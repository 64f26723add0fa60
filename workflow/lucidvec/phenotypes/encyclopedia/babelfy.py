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


class BabelfyLinker:
    """Every good reply is kept in `cache`, so a run that meets the daily quota goes on from there."""

    def __init__(self, settings: Babelfy, cache: Path) -> None:
        cache.parent.mkdir(parents=True, exist_ok=True)
        self._settings, self._client = settings, Client()
        self._cache = sqlite3.connect(cache, isolation_level=None, timeout=60)
        self._cache.execute("CREATE TABLE IF NOT EXISTS replies (request TEXT PRIMARY KEY, reply TEXT)")

    def __call__(self, phrase: str, index: Index) -> Linked:
        found = self._ask(f"{self._settings.babelfy_url}/disambiguate", text=phrase, lang="EN")
        spans = [(item["charFragment"]["start"], item["charFragment"]["end"]) for item in found]
        concepts = [
            item["babelSynsetID"]
            for item, span in zip(found, spans, strict=True)
            if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in spans)
        ]
        neighbours = [neighbour for concept in concepts for neighbour in self._neighbours(concept)]
        return Linked(self._pages(concepts, index), self._pages(neighbours, index))

    def _neighbours(self, concept: str) -> list[str]:
        if not self._settings.neighbours:
            return []
        edges = self._ask(f"{self._settings.babelnet_url}/getOutgoingEdges", id=concept)
        edges = [edge for edge in edges if edge.get("language", "EN") in ("EN", "MUL")]
        edges.sort(key=lambda edge: edge["pointer"].get("relationGroup") == "OTHER")  # is-a and part-of first
        return list(dict.fromkeys(edge["target"] for edge in edges))[: self._settings.neighbours]

    def _pages(self, concepts: list[str], index: Index) -> list[int]:
        synsets = (self._ask(f"{self._settings.babelnet_url}/getSynset", id=c, targetLang="EN") for c in concepts)
        senses = (sense["properties"] for synset in synsets for sense in synset["senses"])
        pages = (index.page(normal_title(sense["fullLemma"])) for sense in senses if sense["source"] == "WIKI")
        return [page for page in dict.fromkeys(pages) if page is not None]

    def _ask(self, url: str, **parameters: str) -> Any:
        request = json.dumps([url.rpartition("/")[2], parameters])
        for (reply,) in self._cache.execute("SELECT reply FROM replies WHERE request = ?", (request,)):
            return json.loads(reply)
        if not os.environ.get(KEY_VARIABLE):
            raise UserError(f"the Babelfy linker needs a key. Set {KEY_VARIABLE}, or use `linker: open`.")
        reply = self._client.json(url, parameters | {"key": os.environ[KEY_VARIABLE]}, accept=(400, 401, 403))
        if isinstance(reply, dict) and "message" in reply:
            (kept,) = self._cache.execute("SELECT count(*) FROM replies").fetchone()
            message = str(reply["message"]).replace(os.environ[KEY_VARIABLE], "(the key)")[:500]
            raise UserError(
                f'{url} answered: "{message}" The {kept:,} replies so far are cached, so a later run goes on from here.'
            )
        self._cache.execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", (request, json.dumps(reply)))
        return reply
