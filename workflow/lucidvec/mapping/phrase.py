"""The ways to read one phrase: as it is written, without its cues, and as several parts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from lucidvec.mapping.context import Assertion, Context, Span
from lucidvec.mapping.context.units import FINDING, Findings, Unit, sentence_spans, split_units

MAX_LABEL_UNITS = 8  # of a label that is sought around a cue
_NO_CUES = {"fillers", "terminators", "present.qualifier", "other.bystander", "other.kin", "finding"}
_SEPARATORS = {
    *",;:()&+", "and", "or", "nor", "but", "with", "plus", "also", "however", "although", "except", "because", "due to",
    "secondary to", "since", "has", "had", "shows", "showed", "revealed", "reveals", "/",
}  # fmt: skip
_LACKING = {"absent", "absence of", "lack of", "lacks", "lacked", "lacking"}


class Piece(NamedTuple):
    """Words that may name a finding, and what the phrase says of it."""

    text: str
    assertion: Assertion


@dataclass
class Readings:
    """What a phrase may be saying."""

    whole: Piece  # all its words but the cues
    parts: list[Piece] = field(default_factory=list)  # between its separators and cues, if there are several
    literal: Piece | None = None  # with a denial taken as part of the finding: "no thumbs" as "absent thumbs"
    is_lacking: bool = False  # whether that denial is a word such as "absent", which findings often hold


def read_phrase(phrase: str, context: Context, is_label: Callable[[str], bool]) -> Readings:
    """Take a phrase apart. No label that it holds is broken up, so "migraine without aura" stays whole.

    >>> read_phrase("MRI shows no cysts", Context(), is_label=lambda text: False).parts[1]
    Piece(text='cysts', assertion=Assertion(status='absent', subject='patient', is_normal=False))
    """
    if is_label(phrase):
        return Readings(Piece(phrase, Assertion()))
    units = _units(phrase, [], context)
    renamed = dict(context.abilities.lacking(phrase))
    renamed |= {(unit.start, unit.end): name for unit in units if (name := context.rules.denials.get(unit.text))}
    if kept_whole := [*renamed, *_labels_with_cues(phrase, units, is_label)]:
        units = _units(phrase, kept_whole, context)

    spans = list(_part_spans(units))
    if not spans:
        return Readings(Piece("", Assertion()))
    texts = [_renamed(phrase, span, renamed) for span in spans]
    assertions = context.judge(phrase, [[span] for span in spans])
    parts = [_piece(text, assertion) for text, assertion in zip(texts, assertions, strict=True)]
    is_plain = set(assertions) == {Assertion()} and not any(map(_is_idle_cue, units))
    if is_plain and not renamed:
        return Readings(Piece(_without_opening(phrase, units), Assertion()), parts if len(parts) > 1 else [])

    joined = _joined(phrase, spans, texts, units)
    (assertion,) = context.judge(phrase, [spans]) if len(spans) > 1 else assertions
    readings = Readings(_piece(joined, assertion), parts if len(parts) > 1 else [])
    if any(other.status != "present" for other in assertions) and not renamed:
        readings.is_lacking = any(unit.text in _LACKING for unit in units)
        is_missing = readings.is_lacking or any(unit.text in ("no", "without", "not present") for unit in units)
        is_simple = len(parts) == 1 and assertion.status == "absent" and not assertion.is_normal
        text = f"absent {joined}" if is_simple and is_missing else phrase
        readings.literal = Piece(text, Assertion(subject=assertion.subject))
    return readings


def _units(phrase: str, kept_whole: list[Span], context: Context) -> list[Unit]:
    """A phrase's units, with a semicolon between its sentences."""
    findings = Findings(kept_whole)
    units = []
    for start, end in sentence_spans(phrase):
        units += split_units(phrase, (start, end), findings, context.rules)
        units.append(Unit(";", end, end, frozenset()))
    return units[:-1]


def _is_cue(unit: Unit) -> bool:
    """Whether a unit may give a status or a subject. Answers and headings are everyday words, so they need marks."""
    return any(role not in _NO_CUES and not role.endswith((".heading", ".answer")) for role in unit.roles)


def _is_idle_cue(unit: Unit) -> bool:
    """Whether a unit is no part of a finding, though it leaves it present and the patient's."""
    return bool(unit.roles & {"pseudo", "other.relative"})


def _labels_with_cues(phrase: str, units: list[Unit], is_label: Callable[[str], bool]) -> Iterator[Span]:
    """The spans of the labels of several words that hold a cue."""
    for at in (at for at, unit in enumerate(units) if _is_cue(unit) and unit.is_word):
        for first in range(max(0, at - MAX_LABEL_UNITS + 1), at + 1):
            for last in range(max(at, first + 1), min(first + MAX_LABEL_UNITS, len(units))):
                start, end = units[first].start, units[last].end
                if units[first].is_word and units[last].is_word and is_label(phrase[start:end]):
                    yield start, end


def _part_spans(units: list[Unit]) -> Iterator[Span]:
    """The stretches between separators and cues, without the fillers at their edges."""
    dividers = {at for at in range(len(units)) if _divides(units, at)}
    for is_divider, places in groupby(range(len(units)), dividers.__contains__):
        run = [units[at] for at in places]
        content = [at for at, unit in enumerate(run) if unit.is_word and not unit.roles & {"fillers", "terminators"}]
        if content and not is_divider:
            last = run[-1] if run[-1].text == "a" else run[content[-1]]  # "vitamin A"
            yield run[content[0]].start, last.end


def _divides(units: list[Unit], at: int) -> bool:
    """Whether the unit at a position is a separator, a cue, or a form's heading or answer."""
    unit = units[at]
    if unit.roles is FINDING:
        return False
    follows_mark = at > 0 and not units[at - 1].is_word
    is_last = at + 1 == len(units) or not units[at + 1].is_word
    is_answer = follows_mark and is_last and any(role.endswith(".answer") for role in unit.roles)
    is_heading = is_last and at + 1 < len(units) and any(role.endswith(".heading") for role in unit.roles)
    is_numeral = unit.text == "i" and at > 0 and units[at - 1].is_word  # "type I"
    return unit.text in _SEPARATORS or is_answer or is_heading or (_is_cue(unit) and not is_numeral)


def _renamed(phrase: str, span: Span, renamed: dict[Span, str]) -> str:
    """A stretch of a phrase, or the finding that something in it stands for."""
    start, end = span
    return next((name for (first, last), name in renamed.items() if start <= first and last <= end), phrase[start:end])


def _piece(text: str, assertion: Assertion) -> Piece:
    """What is called normal denies its abnormality."""
    return Piece(f"abnormal {text}" if assertion.is_normal else text, assertion)


def _joined(phrase: str, spans: list[Span], texts: list[str], units: list[Unit]) -> str:
    """The parts as one text, with what lies between them unless it holds a cue."""
    joined = texts[0]
    for (_, end), (start, _), text in zip(spans, spans[1:], texts[1:], strict=False):
        has_cue = any(_is_cue(unit) for unit in units if end <= unit.start < start)
        joined += (" " if has_cue else phrase[end:start]) + text
    return joined


def _without_opening(phrase: str, units: list[Unit]) -> str:
    """A phrase without an opening such as "the child has a history of", and without a closing "present" or "yes"."""
    start = 0
    for unit, following in pairwise(units):
        if not unit.roles & {"fillers", "terminators", "patient.name", "patient.pronoun"} or not following.is_word:
            break
        if unit.roles & {"fillers", "terminators"}:
            start = following.start
    end = len(phrase)
    if len(units) > 1 and "present.answer" in units[-1].roles and units[-1].text not in ("y", "+"):
        is_answer = not units[-2].is_word or units[-1].text == "present"
        end = next((unit.end for unit in units[-2::-1] if unit.is_word and is_answer and not unit.roles), end)
    return phrase[start:end]
