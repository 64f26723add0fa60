"""Cutting categories to a vocabulary, and keeping those of a useful size."""

from collections import defaultdict
from pathlib import Path
from unicodedata import normalize

from lucidvec.categories.groups import Groups, write_groups
from lucidvec.categories.readers import labelled_terms
from lucidvec.categories.settings import CategoryReading
from lucidvec.compute.progress import say, track
from lucidvec.embedding import Embedding, load
from lucidvec.io.tables import write_table


def build_groups(source: Path, vocabulary: Embedding, settings: CategoryReading, account: Path | None = None) -> Groups:
    """`account` is a table to write, of every category and why it was kept or dropped."""
    found: dict[str, set[int]] = defaultdict(set)
    spellings: dict[str, str] = {}
    for category, term in track(labelled_terms(source, settings), "terms"):
        rows = found[spellings.setdefault(normalize("NFKC", category).casefold(), category)]
        if (row := vocabulary.find(term)) is not None:
            rows.add(row)

    def verdict(rows: set[int]) -> str:
        if len(rows) < settings.min_words:
            return "too few words"
        return "too many words" if len(rows) > settings.max_words else "kept"

    ordered = sorted(found.items(), key=lambda item: item[0].casefold())
    if account:
        write_table(
            ["category", "words", "verdict"], [(name, len(rows), verdict(rows)) for name, rows in ordered], account
        )
    groups = {name: sorted(vocabulary.words[r] for r in rows) for name, rows in ordered if verdict(rows) == "kept"}
    say(
        f"{source.name}: kept {len(groups)} of {len(found)} categories, those with {settings.min_words} to "
        f"{settings.max_words} words in the vocabulary (min_words, max_words)"
    )
    return groups


def build_categories(source: Path, base: Path, out: Path, settings: CategoryReading, words: int) -> None:
    out.mkdir()
    write_groups(build_groups(source, load(base, words), settings, out / "account.tsv"), out)
