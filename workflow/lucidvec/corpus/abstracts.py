"""PubMed's records, whatever their format, and the rule that the latest of a PMID wins."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from lucidvec.errors import UserError


@dataclass
class Abstract:
    pmid: str
    paragraphs: list[str]
    major_topics: list[str] = field(default_factory=list)  # MeSH descriptor ids
    topics: list[str] = field(default_factory=list)


@dataclass
class Deletion:
    pmid: str


def latest(records: Iterable[Abstract | Deletion]) -> Iterator[Abstract]:
    """The last record of each PMID, in the place of its first, unless it was deleted since.

    The last record of a file may replace the first, so all of them wait in a temporary database on disk.
    """
    try:
        with closing(sqlite3.connect("")) as spool:
            spool.execute("CREATE TABLE abstracts (pmid TEXT UNIQUE, fields TEXT)")
            for record in records:
                if isinstance(record, Deletion):
                    spool.execute("DELETE FROM abstracts WHERE pmid = ?", (record.pmid,))
                else:
                    spool.execute(
                        "INSERT INTO abstracts VALUES (?, ?) ON CONFLICT (pmid) DO UPDATE SET fields = excluded.fields",
                        (record.pmid, json.dumps(vars(record))),
                    )
            for (fields,) in spool.execute("SELECT fields FROM abstracts ORDER BY rowid"):
                yield Abstract(**json.loads(fields))
    except sqlite3.OperationalError as error:
        raise UserError(
            f"abstracts could not be kept in a temporary file ({error}). Set TMPDIR to a folder with free space."
        ) from None
