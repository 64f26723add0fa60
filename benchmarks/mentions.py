"""Real mentions of HPO terms, and the text around them that should match nothing."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lucidvec.embedding.tokenise import STOP_WORDS
from lucidvec.io.files import read_lines
from lucidvec.terminology.ontology import Ontology

MAX_FRAGMENT_WORDS = 4
_FRAGMENT_END = re.compile(rf"[^\w\s-]|\b(?:{'|'.join(sorted(STOP_WORDS))})\b", re.IGNORECASE)


class Mention(NamedTuple):
    """A phrase, and the id of its term. With no id it should match nothing."""

    text: str
    answer: str


def exam_mentions(file: Path, ontology: Ontology, normal: bool = False) -> list[Mention]:
    """The abnormal, or else the normal, findings in a split of the physical exams. Gaps in a mention are closed."""
    mentions = []
    for row in csv.DictReader(read_lines(file), delimiter="\t"):
        spans = re.findall(r"(\d+)-(\d+)", row["Spans"])
        answer = ontology.resolve(row["Term"])
        if spans and answer and (row["Negated"] == "X") == normal:
            mentions.append(Mention(" ".join(row["Text"][int(start) : int(end)] for start, end in spans), answer))
    return mentions


def abstract_mentions(file: Path, ontology: Ontology) -> list[Mention]:
    """The mentions in a split of GSC+, but for those whose words another mention gives a second term."""
    answers = defaultdict(set)
    for number, (text, rows) in enumerate(_abstracts(file)):
        for start, end, _, term_id in rows:
            answers[number, start, text[int(start) : int(end)]].add(ontology.resolve(term_id))
    return [Mention(text, answer) for (_, _, text), ids in answers.items() if len(ids) == 1 and (answer := ids.pop())]


def unlabelled_fragments(file: Path) -> list[Mention]:
    """The distinct short runs of words, between stop words and punctuation, that touch no mention of GSC+."""
    fragments: set[str] = set()
    for text, rows in _abstracts(file):
        marked = list(text)
        for start, end, *_ in rows:
            marked[int(start) : int(end)] = "_" * (int(end) - int(start))
        runs = (run.strip() for run in _FRAGMENT_END.split("".join(marked)))
        fragments.update(run for run in runs if "_" not in run and 0 < len(run.split()) <= MAX_FRAGMENT_WORDS)
    return [Mention(fragment, "") for fragment in sorted(fragments)]


def _abstracts(file: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Each abstract of GSC+, with its rows of start, end, text and id."""
    for block in "\n".join(read_lines(file)).strip().split("\n\n"):
        _, text, *rows = block.strip("\n").split("\n")
        yield text, [row.split("\t") for row in rows]
