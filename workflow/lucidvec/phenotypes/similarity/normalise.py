"""A phrase's words in a standard spelling, and again with Greek and Latin put into plain English."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import yaml

from lucidvec.embedding.tokenise import STOP_WORDS, singular, tokenise_lines

_GLOSSARY = yaml.safe_load(
    files("lucidvec.phenotypes.similarity").joinpath("glossary.yaml").read_text(encoding="utf-8")
)
_ROOTS = {form: plain for plain, forms in _GLOSSARY["roots"].items() for form in forms.split()}
_WORDS = {form: plain for plain, forms in _GLOSSARY["words"].items() for form in forms.split()}
_NUMBERS = {form: str(n) for n, forms in enumerate(_GLOSSARY["numbers"], 1) for form in forms.split()}
_CHOICES = [(line, choice.split()) for line, choices in enumerate(_GLOSSARY["opposites"]) for choice in choices]
_BITS = {word: 1 << bit for bit, (_, words) in enumerate(_CHOICES) for word in words}
OPPOSITE_MASKS = [
    sum(1 << bit for bit, (line, _) in enumerate(_CHOICES) if line == number)
    for number in range(len(_GLOSSARY["opposites"]))
]
_ENDING = re.compile("|a|e|y|ia|is|ic|al|ar|us|um|ism|osis|otic|iasis|ous|ea|ical")
_FREE_NUMBER = re.compile(r"\d(?<![^\W_]\d)\d*(?![^\W_])")
_NUMBER_MARK = "qqq"  # carries a number through the tokeniser, which would make it 0
MAX_COMPOUND_LETTERS = 40


@cache
def standard(token: str) -> str:
    """American and singular. Both sides of a comparison get the same changes, so a few wrong ones do no harm."""
    token = _NUMBERS.get(token, token.removeprefix(_NUMBER_MARK))
    if len(token) > 5:
        token = re.sub(r"(?<=\w{3})our", "or", re.sub(r"ae(?!$)|^oe|(?<=rrh)oe|(?<=pn)oe|(?<=[cf])oe", "e", token))
        token = re.sub(r"(?<=\w{3})is(?=ed$|ation|ing$)", "iz", re.sub(r"(?<=[bt])re(?=s?$)", "er", token))
    return singular(token)


def split(phrases: Sequence[str]) -> list[list[str]]:
    """Each phrase's words, without function words unless it has no others."""
    text = _FREE_NUMBER.sub(_NUMBER_MARK + r"\g<0>", "\n".join(phrase.replace("\n", " ") for phrase in phrases))
    lines = map(str.split, tokenise_lines(text)[: len(phrases)])
    return [list(map(standard, [token for token in tokens if token not in STOP_WORDS] or tokens)) for tokens in lines]


@cache
def gloss(word: str) -> tuple[str, ...]:
    """`hepatomegaly` is (liver, large), and `hypercalcemia` (increased, calcium, blood)."""
    if word in _WORDS:
        return tuple(_WORDS[word].split())
    if len(word) > MAX_COMPOUND_LETTERS:
        return (word,)
    if len(parts := _roots(word) or []) > 1:
        return tuple(parts)
    if (
        word.startswith("a")
        and len(word) > 5
        and len(parts := _roots(word[1:]) or _roots(word.removeprefix("an")) or []) == 1
        and word.endswith(("ia", "ea", "osis"))
    ):
        return ("absent", *parts)
    # hyperglycinemia: the stem is unknown, but what surrounds it is not
    found = re.fullmatch(r"(hyper|hypo|micro|macro)?(\w{4,}?)(emia|uria|itis|megaly|pathy|penia)?", word)
    if found and (found[1] or found[3]):
        return (*(_roots(found[1] or "") or []), found[2], *(_roots(found[3] or "") or []))
    return (word,)


def _roots(rest: str) -> list[str] | None:
    """The meanings of the roots that spell `rest`, longest root first, or None if none do."""
    if _ENDING.fullmatch(rest):
        return []
    for length in range(len(rest), 1, -1):
        if rest[:length] in _ROOTS:
            for skip in (0, 1) if rest[length : length + 1] in ("o", "i", "a") else (0,):
                if (later := _roots(rest[length + skip :])) is not None:
                    return [_ROOTS[rest[:length]], *later]
    return None


def choices(glossed: list[str]) -> int:
    """A bit for each of the opposites that a phrase takes."""
    return sum({_BITS.get(word, 0) for word in glossed})
