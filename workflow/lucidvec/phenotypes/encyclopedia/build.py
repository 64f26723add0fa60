"""Building the SQLite index: a part for each shard of pages, then their union. Memory is SQLite's cache."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from lucidvec.compute.progress import say, track
from lucidvec.embedding.tokenise import Tokeniser, tokenise
from lucidvec.errors import UserError
from lucidvec.io.files import files_in
from lucidvec.phenotypes.encyclopedia.index import name_key, pack_counts, unpack_counts
from lucidvec.phenotypes.encyclopedia.pages import Page, mesh_pages, wikipedia_pages

TITLE_VOTES, ALIAS_VOTES = 3, 2  # what a title or redirect counts for, in anchors
WORDS_PER_MB = 2000
_PART = """
CREATE TABLE pages (id INTEGER PRIMARY KEY, title TEXT UNIQUE, words TEXT, counts BLOB);
CREATE TABLE words (word TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE redirects (title TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
CREATE TABLE mentions (source TEXT, target TEXT, name TEXT, votes INTEGER);
"""
_ADD_WORDS = "INSERT INTO words {} ON CONFLICT DO UPDATE SET count = count + excluded.count"
_RESOLVE = """
CREATE TABLE titles (title TEXT PRIMARY KEY, page INTEGER) WITHOUT ROWID;
INSERT INTO titles SELECT title, id FROM pages;
INSERT OR IGNORE INTO titles SELECT r.title, p.id FROM redirects r JOIN pages p ON p.title = r.target;
INSERT OR IGNORE INTO titles SELECT lower(title), page FROM titles;
CREATE TEMP VIEW resolved AS SELECT source, name, votes, coalesce(
    (SELECT page FROM titles WHERE title = target), (SELECT page FROM titles WHERE title = lower(target))
) AS page FROM mentions;
CREATE TABLE names (name TEXT, page INTEGER, votes INTEGER, PRIMARY KEY (name, page)) WITHOUT ROWID;
INSERT INTO names SELECT name, page, sum(votes) FROM resolved WHERE page AND name != '' GROUP BY 1, 2;
CREATE TABLE links (source INTEGER, target INTEGER, PRIMARY KEY (source, target)) WITHOUT ROWID;
INSERT OR IGNORE INTO links SELECT p.id, page FROM resolved JOIN pages p ON p.title = source WHERE page != p.id;
CREATE INDEX links_in ON links (target);
DROP VIEW resolved;
DROP TABLE mentions;
VACUUM;
"""


def _create(path: Path, memory_mb: int) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    # No journal: a half-built index is thrown away, never repaired.
    database.executescript(
        f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size={-128 * memory_mb}; {_PART}"
    )
    return database


def write_part(pages: Iterable[Page], out: Path, tokeniser: Tokeniser, memory_mb: int) -> None:
    totals: Counter[str] = Counter()
    with closing(_create(out, memory_mb)) as database, database:
        for page in track(pages, "pages"):
            name = name_key(re.sub(r" \(.*\)$", "", page.title))
            mentions: list[tuple[str | None, str, str, int]]
            if page.redirect is not None:
                database.execute("INSERT OR IGNORE INTO redirects VALUES (?, ?)", (page.title, page.redirect))
                mentions = [(None, page.redirect, name, ALIAS_VOTES)]
            elif page.is_disambiguation:
                mentions = [(None, target, name, 1) for target, _ in page.links]
            else:
                counts = Counter(tokenise(page.text, tokeniser))
                row = (page.title, *pack_counts(counts))
                if not database.execute("INSERT OR IGNORE INTO pages VALUES (NULL, ?, ?, ?)", row).rowcount:
                    continue
                totals.update(counts)
                database.executemany(
                    "INSERT OR IGNORE INTO redirects VALUES (?, ?)", [(a, page.title) for a in page.aliases]
                )
                mentions = [(None, page.title, name, TITLE_VOTES)]
                mentions += [(None, page.title, name_key(alias), ALIAS_VOTES) for alias in page.aliases]
                mentions += [(page.title, target, name_key(anchor), 1) for target, anchor in page.links]
            database.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?)", mentions)
            if len(totals) > WORDS_PER_MB * memory_mb:
                database.executemany(_ADD_WORDS.format("VALUES (?, ?)"), totals.items())
                totals.clear()
        database.executemany(_ADD_WORDS.format("VALUES (?, ?)"), totals.items())


def index_shard(
    sources: list[Path], mesh: Path | None, out: Path, tokeniser: Tokeniser, shard: int, shards: int, memory_mb: int
) -> None:
    files = [file for source in sources for file in files_in(source)][shard::shards]
    pages = mesh_pages(files, mesh) if mesh else (page for file in files for page in wikipedia_pages(file))
    write_part(pages, out, tokeniser, memory_mb)


def merge_index(parts: list[Path], out: Path, memory_mb: int) -> None:
    """A page that several parts hold counts once, as the first has it."""
    with closing(_create(out, memory_mb)) as database:
        for part in track(parts, "parts"):
            database.execute("ATTACH ? AS part", (str(part),))
            with database:
                database.execute(_ADD_WORDS.format("SELECT * FROM part.words WHERE true"))
                for row in database.execute("SELECT p.words, p.counts FROM part.pages p JOIN main.pages USING (title)"):
                    words, counts = unpack_counts(*row)
                    database.executemany(
                        _ADD_WORDS.format("VALUES (?, ?)"), zip(words, (-counts).tolist(), strict=True)
                    )
                database.execute(
                    "INSERT INTO mentions SELECT * FROM part.mentions "
                    "WHERE source IS NULL OR source NOT IN (SELECT title FROM main.pages)"
                )
                database.execute("INSERT OR IGNORE INTO pages SELECT NULL, title, words, counts FROM part.pages")
                database.execute("INSERT OR IGNORE INTO redirects SELECT * FROM part.redirects")
            database.execute("DETACH part")
        (pages,) = database.execute("SELECT count(*) FROM pages").fetchone()
        if not pages:
            raise UserError("the encyclopedia is empty. Check phenotypes.encyclopedia.sources.")
        database.executescript(_RESOLVE)
    say(f"{pages:,} pages")
