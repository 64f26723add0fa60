"""What the PubMed baseline and the Wikipedia dumps hold today, read from their directory listings."""

import re
from typing import Any
from urllib.parse import unquote

from lucidvec.errors import UserError
from lucidvec.io.http import Client, NotFoundError
from lucidvec.sources.settings import Pubmed, Wikipedia


def _names(client: Client, folder: str, pattern: str) -> list[str]:
    page = client.get(f"{folder}/", bytes.decode)
    names = (unquote(link).rstrip("/").rpartition("/")[2] for link in re.findall(r'href="([^"]+)"', page))
    return sorted({name for name in names if re.fullmatch(pattern, name)})


def list_pubmed(source: Pubmed) -> dict[str, Any]:
    """The names carry the year and change every December. The oldest files have few abstracts."""
    names = _names(Client(), source.url, r"pubmed\d\dn\d+\.xml\.gz")
    names = [name for name in names if name[:8] == names[-1][:8]][-(source.files or 0) :]
    items = [{"url": f"{source.url}/{name}", "md5_url": f"{source.url}/{name}.md5"} for name in names]
    return {"origin": f"{source.url}, {' to '.join(names[:1] + names[-1:])}", "items": items}


def list_wikipedia(source: Wikipedia) -> dict[str, Any]:
    """Dumps are deleted within weeks, and the newest may still be in the making."""
    client = Client()
    root = f"{source.url}/other/" + (
        "cirrus_search_index" if source.dump == "cirrus" else f"mediawiki_content_current/{source.wiki}"
    )
    dates = _names(client, root, r"\d{4}-?\d\d-?\d\d")[::-1] if source.version == "latest" else [source.version]
    for date in dates:
        try:
            items = (_cirrus_parts if source.dump == "cirrus" else _export_parts)(client, f"{root}/{date}", source.wiki)
        except NotFoundError:
            continue
        if items:
            return {"origin": f"{root}/{date}", "items": items[: source.files]}
    raise UserError(f"{root} has no complete dump for version '{source.version}'. Old ones are deleted; use `latest`.")


def _cirrus_parts(client: Client, run: str, wiki: str) -> list[dict[str, str]]:
    folder = f"{run}/index_name={wiki}_content"
    names = _names(client, folder, r"_SUCCESS|.+\.json\.bz2")
    return [{"url": f"{folder}/{name}"} for name in names if name != "_SUCCESS"] if "_SUCCESS" in names else []


def _export_parts(client: Client, run: str, _: str) -> list[dict[str, str]]:
    sums = re.findall(r"([0-9a-f]{64})\s+\*?(\S+\.bz2)", client.get(f"{run}/xml/bzip2/SHA256SUMS", bytes.decode))
    return [{"url": f"{run}/xml/bzip2/{name}", "sha256": digest} for digest, name in sums]


def digests(item: dict[str, str], client: Client) -> dict[str, str | None]:
    def md5(reply: bytes) -> str:
        (digest,) = re.findall(r"\b[0-9a-f]{32}\b", reply.decode())
        return str(digest)

    return {"sha256": item.get("sha256"), "md5": client.get(item["md5_url"], md5) if "md5_url" in item else None}
