"""A phrase's words in a standard spelling, and their gloss: Greek and Latin put into plain English."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import yaml

from lucidvec.embedding.tokenise import STOP_WORDS, singular, tokenise_lines

MAX_COMPOUND_LETTERS = 40  # bounds the search for a word's roots


def _opposite_bits(groups: list[list[str]]) -> tuple[dict[str, int], list[int]]:
    """Give each choice in each group of opposites a bit. Returns each word's bit, and each group's mask of bits."""
    bit_of: dict[str, int] = {}
    masks = []
    bit = 1
    for group in groups:
        mask = 0
        for choice in group:
            bit_of |= dict.fromkeys(choice.split(), bit)
            mask |= bit
            bit <<= 1
        masks.append(mask)
    return bit_of, masks


_GLOSSARY_FILE = files("lucidvec.phenotypes.similarity") / "glossary.yaml"
_GLOSSARY = yaml.safe_load(_GLOSSARY_FILE.read_text(encoding="utf-8"))
_ROOTS = {form: plain for plain, forms in _GLOSSARY["roots"].items() for form in forms.split()}
_WORDS = {form: plain for plain, forms in _GLOSSARY["words"].items() for form in forms.split()}
_NUMBERS = {form: str(number) for number, forms in enumerate(_GLOSSARY["numbers"], 1) for form in forms.split()}
_OPPOSITE_BITS, OPPOSITE_MASKS = _opposite_bits(_GLOSSARY["opposites"])

_BRITISH_TO_AMERICAN = [
    (re.compile(r"ae(?!$)|^oe|(?<=rrh)oe|(?<=pn)oe|(?<=[cf])oe"), "e"),  # anaemia, oedema, apnoea
    (re.compile(r"(?<=\w{3})our"), "or"),  # tumour
    (re.compile(r"(?<=[bt])re(?=s?$)"), "er"),  # fibres
    (re.compile(r"(?<=\w{3})is(?=ed$|ation|ing$)"), "iz"),  # generalised
]
_LINKING_VOWELS = ("o", "i", "a")
_ENDING = re.compile("|a|e|y|ia|is|ic|al|ar|us|um|ism|osis|otic|iasis|ous|ea|ical")
_AFFIXED = re.compile(r"(hyper|hypo|micro|macro)?(\w{4,}?)(emia|uria|itis|megaly|pathy|penia)?")
_FREE_NUMBER = re.compile(r"\d(?<![^\W_]\d)\d*(?![^\W_])")
_NUMBER_MARK = "qqq"  # carries a number through the tokeniser, which would make it 0


@cache
def standard(token: str) -> str:
    """The token in American spelling and the singular, or in digits if it is a number.

    Both sides of a comparison get the same changes, so a few wrong ones do no harm.

    >>> [standard(token) for token in ("tumours", "oedema", "second")]
    ['tumor', 'edema', '2']
    """
    token = _NUMBERS.get(token, token.removeprefix(_NUMBER_MARK))
    if len(token) > 5:
        for british, american in _BRITISH_TO_AMERICAN:
            token = british.sub(american, token)
    return singular(token)


def split(phrases: Sequence[str]) -> list[list[str]]:
    """Each phrase's words in standard spelling, without stop words unless it has no others.

    >>> split(["Tumours of the oesophagus, type II"])
    [['tumor', 'esophagus', 'type', '2']]
    """
    text = "\n".join(phrase.replace("\n", " ") for phrase in phrases)
    marked = _FREE_NUMBER.sub(_NUMBER_MARK + r"\g<0>", text)
    split_phrases = []
    for line in tokenise_lines(marked)[: len(phrases)]:
        tokens = line.split()
        content = [token for token in tokens if token not in STOP_WORDS]
        split_phrases.append(list(map(standard, content or tokens)))
    return split_phrases


@cache
def gloss(word: str) -> tuple[str, ...]:
    """The plain English words for a Greek or Latin one, or else the word itself.

    >>> gloss("hepatomegaly"), gloss("hypercalcemia"), gloss("heart")
    (('liver', 'large'), ('increased', 'calcium', 'blood'), ('heart',))
    """
    if word in _WORDS:
        return tuple(_WORDS[word].split())
    if len(word) > MAX_COMPOUND_LETTERS:
        return (word,)
    return _as_compound(word) or _as_absence(word) or _as_affixed(word) or (word,)


def gloss_all(words: list[str]) -> list[str]:
    """The glosses of a phrase's words, end to end."""
    return [plain for word in words for plain in gloss(word)]


def opposites(glossed: list[str]) -> int:
    """A bit for each choice among opposites, such as increased or decreased, that a phrase's words make."""
    return sum({_OPPOSITE_BITS.get(word, 0) for word in glossed})


def _as_compound(word: str) -> tuple[str, ...]:
    """The gloss of a word that is made wholly of several known roots."""
    meanings = _roots(word) or []
    return tuple(meanings) if len(meanings) > 1 else ()


def _as_absence(word: str) -> tuple[str, ...]:
    """The gloss of a condition named by `a` or `an` and one root, as anophthalmia is."""
    if not (word.startswith("a") and len(word) > 5 and word.endswith(("ia", "ea", "osis"))):
        return ()
    meanings = _roots(word[1:]) or _roots(word.removeprefix("an")) or []
    return ("absent", *meanings) if len(meanings) == 1 else ()


def _as_affixed(word: str) -> tuple[str, ...]:
    """The gloss of a word whose stem is unknown but whose prefix or suffix is not, as in hyperglycinemia."""
    found = _AFFIXED.fullmatch(word)
    if not found:
        return ()
    prefix, stem, suffix = found.groups("")
    before = _roots(prefix) or []
    after = _roots(suffix) or []
    return (*before, stem, *after)


def _roots(letters: str) -> list[str] | None:
    """The meanings of the roots that spell `letters`, trying the longest root first, or None if none do."""
    if _ENDING.fullmatch(letters):
        return []
    for length in range(len(letters), 1, -1):
        root = letters[:length]
        if root not in _ROOTS:
            continue
        rest = letters[length:]
        later = _roots(rest)
        if later is None and rest.startswith(_LINKING_VOWELS):
            later = _roots(rest[1:])
        if later is not None:
            return [_ROOTS[root], *later]
    return None
