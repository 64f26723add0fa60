"""A local HTTP server that acts as the real services do, faults included."""

import bz2
import gzip
import hashlib
import json
import re
import threading
import time
from collections import defaultdict
from datetime import date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import tiny

INVENTORY = "inventory-reports/pmc-oa-opendata/metadata/"
ERROR_PAGE = b"<!DOCTYPE html><html>Sorry</html>"


class Server(ThreadingHTTPServer):
    """`files` are bytes, or functions of the query. `faults[path]` are served first, one a request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.requests = {}, defaultdict(list), []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def listing(self, folder, names):
        self.files[f"{folder}/"] = "".join(f'<a href="{quote(name)}">{name}</a>' for name in ["../", *names]).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, query = unquote(urlsplit(self.path).path), dict(parse_qsl(urlsplit(self.path).query))
        self.server.requests.append({"path": path, "range": self.headers["Range"], "time": time.monotonic()})
        fault = self.server.faults[path].pop(0) if self.server.faults[path] else None
        body = self.server.files.get(path)
        status, headers = (404, {}) if body is None else (200, {})
        body = body(query) if callable(body) else body or b""
        status, body = body if isinstance(body, tuple) else (status, body)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers["ETag"] = f'"{hashlib.md5(body).hexdigest()}"'
        if fault in (429, 503):
            status, body, headers["Retry-After"] = fault, b"", "1" if fault == 429 else "0"
        elif fault in ("page", "garbled"):
            body = ERROR_PAGE if fault == "page" else body[:-1] + b"?"
        elif self.headers["Range"] and self.headers["If-Range"] in (None, headers["ETag"]):
            start = int(self.headers["Range"][6:-1])
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            status, body = 206, body[start:]
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *arguments):
        pass


def add_pmc(server, count=20):
    """PMC1 is retracted, PMC2 non-commercial, PMC3 a manuscript, PMC4 withdrawn; PMC5 has versions 2 and 10."""
    names = [f"PMC{n}.{version}" for n in range(1, count + 1) for version in ((2, 10) if n == 5 else (1,))]
    for number, name in enumerate(names):
        xml = tiny.jats(f"<p>{tiny.prose(150, number)}</p>").encode()
        server.files[f"/{name}/{name}.xml"] = None if name == "PMC4.1" else xml
        facts = {
            "is_retracted": name == "PMC1.1",
            "license_code": "CC BY-NC" if name == "PMC2.1" else "CC BY",
            "is_pmc_openaccess": name != "PMC3.1",
            "xml_url": f"s3://pmc-oa-opendata/{name}/{name}.xml?md5={hashlib.md5(xml).hexdigest()}",
        }
        server.files[f"/metadata/{name}.json"] = json.dumps(facts).encode()
    for part in (0, 1):
        rows = "".join(f'"pmc-oa-opendata","metadata%2F{name}.json","2026","e"\n' for name in names[part::2])
        server.files[f"/{INVENTORY}data/{part}.csv.gz"] = gzip.compress(rows.encode())
    manifest = {
        "fileSchema": "Bucket, Key, LastModifiedDate, ETag",
        "files": [{"key": f"{INVENTORY}data/{p}.csv.gz"} for p in (0, 1)],
    }
    server.files[f"/{INVENTORY}2026-11-18T01-00Z/manifest.json"] = json.dumps(manifest).encode()
    runs = ["2026-11-17T01-00Z", "2026-11-18T01-00Z", "2026-11-19T01-00Z", "data", "hive"]
    folders = sorted([*(f"{INVENTORY}{run}/" for run in runs), *(f"{name}/" for name in names)])

    def page(query):
        found, start = (
            [f for f in folders if f.startswith(query["prefix"])],
            int(query.get("continuation-token", "0+/")[:-2]),
        )
        body = (
            f"<Prefix>{query['prefix']}</Prefix><CommonPrefixes><Prefix>{found[start]}</Prefix></CommonPrefixes>"
            if found
            else ""
        )
        token = f"<NextContinuationToken>{start + 1}+/</NextContinuationToken>" if start + 1 < len(found) else ""
        return f'<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">{body}{token}</ListBucketResult>'.encode()

    server.files["/"] = page


def add_search(server, count):
    added = {str(n): date(2000, 1, 1) + timedelta(n % 9000) for n in range(1, count + 1)}

    def search(query):
        dates = re.search(r"([\d/]+):([\d/]+)\[pmcrdat]", query["term"])
        first, last = (
            (datetime.strptime(d, "%Y/%m/%d").date() for d in dates.groups()) if dates else (date.min, date.max)
        )
        ids = [number for number, day in added.items() if first <= day <= last]
        return {"esearchresult": {"count": str(len(ids)), "idlist": ids[: min(int(query["retmax"]), 10_000)]}}

    server.files["/esearch.fcgi"] = search


def add_pubmed(server):
    names = [f"pubmed27n{n:04}.xml.gz" for n in (1, 2, 3)]
    server.listing("/baseline", ["README.txt", *names, *(f"{name}.md5" for name in names)])
    for n, name in enumerate(names):
        body = gzip.compress(tiny.medline([(n, f"<AbstractText>{tiny.prose(50, n)}</AbstractText>")]).encode())
        server.files[f"/baseline/{name}"] = body
        server.files[f"/baseline/{name}.md5"] = f"MD5({name})= {hashlib.md5(body).hexdigest()}\n".encode()


def add_wikipedia(server):
    """In both kinds of dump, the newest run is unfinished."""
    root, part = "/other/cirrus_search_index", "enwiki_content-20261201-00000.json.bz2"
    server.listing(root, ["20261201/", "20261208/"])
    server.listing(f"{root}/20261208/index_name=enwiki_content", [part.replace("01-", "08-")])
    server.listing(f"{root}/20261201/index_name=enwiki_content", [part, "_SUCCESS"])
    server.files[f"{root}/20261201/index_name=enwiki_content/{part}"] = bz2.compress(tiny.cirrus().encode())
    root, part = "/other/mediawiki_content_current/enwiki", "enwiki-2026-11-01-p1p99.xml.bz2"
    server.listing(root, ["2026-11-01/", "2026-12-01/"])
    server.files[f"{root}/2026-11-01/xml/bzip2/{part}"] = body = bz2.compress(
        tiny.export_xml(tiny.wiki_pages()).encode()
    )
    server.files[f"{root}/2026-11-01/xml/bzip2/SHA256SUMS"] = f"{hashlib.sha256(body).hexdigest()}  {part}\n".encode()


def add_umls(server, key):
    address = "https://example.org/2026AB/umls-2026AB-metathesaurus-full.zip"
    release = tiny.zipped({f"2026AB/META/{name}": text for name, text in tiny.umls_files().items()})
    server.files["/releases"] = lambda query: [{"releaseVersion": "2026AB", "downloadUrl": address}]
    server.files["/download"] = lambda query: release if query == {"url": address, "apiKey": key} else (401, b"no")


def add_babelnet(server, key, quota):
    """`quota` is a list of one number, so that a test can renew it."""

    def metered(answer):
        def reply(query):
            quota[0] -= 1
            if query["key"] != key or quota[0] < 0:
                return 403, {"message": "Your key is not valid or the daily requests limit has been reached."}
            return answer(query)

        return reply

    def concepts(query):
        words = [m for m in re.finditer(r"\w+", query["text"].lower()) if m[0] not in tiny.COMMON]
        return [
            {"charFragment": {"start": m.start(), "end": m.end() - 1}, "babelSynsetID": f"bn:{m[0]}"} for m in words
        ]

    def synset(query):
        return {"senses": [{"properties": {"source": s, "fullLemma": query["id"][3:]}} for s in ("WN", "WIKI")]}

    server.files["/v1/disambiguate"], server.files["/v9/getSynset"] = metered(concepts), metered(synset)
    edge = {"target": "bn:heart", "language": "EN", "pointer": {"relationGroup": "HYPERNYM"}}
    server.files["/v9/getOutgoingEdges"] = metered(lambda query: [edge])
