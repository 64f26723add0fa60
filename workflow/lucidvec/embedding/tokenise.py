"""Text to tokens. Whatever looks a word up uses the tokeniser that trained it.

Stored embeddings name their tokeniser, so what these return is part of the format.
"""

import re
import string
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

Tokeniser = Literal["plain", "hyphenated"]
JOINER = "_"  # between the words of a collocation; never part of a token otherwise
NUMBER_TOKEN = "0"  # stands for every number

_NON_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # unlike `+`, this form is searched for quickly
_NUMBER = re.compile(rb" [0-9]+(?= )")
_SPACES = re.compile(rb"  +")
_NUMBER_RANGE = re.compile(rb" \d+(?:-\d+)+(?= )")
_LOOSE_HYPHEN = re.compile(rb"-(?:(?<=[ -]-)|(?=[ -]))")
_KEPT = (string.ascii_letters + string.digits + "\n").encode() + bytes(range(128, 256))


def _byte_table(kept: bytes) -> bytes:
    """A table for `bytes.translate` that puts these bytes in lower case and turns all others into spaces."""
    return bytes(byte if byte in kept else ord(" ") for byte in range(256)).lower()


_PLAIN = _byte_table(_KEPT)
_HYPHENATED = _byte_table(_KEPT + b"-")


def _fold_character(character: str) -> str:
    """What a character outside ASCII becomes: letters, digits and accents stay, and most other signs are a space."""
    category = unicodedata.category(character)
    if category == "Cf":  # invisible, such as a soft hyphen
        return ""
    if category[0] in "LMN":
        return character
    return "-" if character == "\N{HYPHEN}" else " "


@lru_cache(2**16)
def _fold_run(run: str) -> str:
    """Fold a run of characters outside ASCII, and put it in lower case."""
    return "".join(map(_fold_character, run)).lower()


def _fold_line(line: str) -> str:
    """Normalise a line, and fold all of it that lies outside ASCII."""
    line = line.replace("™", " ").replace("℠", " ")  # would otherwise be spelt out and glued to a word
    return _NON_ASCII.sub(lambda run: _fold_run(run[0]), unicodedata.normalize("NFKC", line))


def tokenise_lines(text: str, tokeniser: Tokeniser = "plain") -> list[str]:
    """Each line's tokens, joined by spaces. Whole documents go through at once, and as bytes, for speed.

    >>> tokenise_lines("Fever (39 °C).\\nNo cough.")
    ['fever 0 c', 'no cough']
    """
    if not text.isascii():
        text = "\n".join([line if line.isascii() else _fold_line(line) for line in text.split("\n")])
    data = text.encode().translate(_PLAIN if tokeniser == "plain" else _HYPHENATED)
    data = b" " + data.replace(b"\n", b" \n ") + b" "  # the patterns expect a space on each side of every token
    if tokeniser == "hyphenated":
        data = _LOOSE_HYPHEN.sub(b" ", data)
        data = _NUMBER_RANGE.sub(lambda found: found[0].replace(b"-", b" "), data)
    data = _NUMBER.sub(f" {NUMBER_TOKEN}".encode(), _SPACES.sub(b" ", data))
    return [line.strip(" ") for line in data.decode().split("\n")]


def tokenise(text: str, tokeniser: Tokeniser = "plain") -> list[str]:
    """A text's tokens, in lower case and with one token for all numbers.

    >>> tokenise("IL-6 rose 12%")
    ['il', '0', 'rose', '0']
    >>> tokenise("IL-6 rose 12%", "hyphenated")
    ['il-6', 'rose', '0']
    """
    (line,) = tokenise_lines(text.replace("\n", " "), tokeniser)
    return line.split()


def join_collocations(tokens: list[str], is_known: Callable[[str], bool]) -> list[str]:
    """Join pairs of neighbours, from the left, where the joined form is known."""
    joined: list[str] = []
    last_is_single = False
    for token in tokens:
        if last_is_single and is_known(pair := joined[-1] + JOINER + token):
            joined[-1] = pair
            last_is_single = False
        else:
            joined.append(token)
            last_is_single = True
    return joined


# English function words. Common lists also drop "thin", "back" and "not", which matter in phenotypes.
STOP_WORDS = frozenset(
    """0 a about after all also although among an and any are as at be because been before being between both
    but by can could did do does during each either for from had has have he her his how however if in into is
    it its many may might more most much must of often on only or other our s she should so some such than that
    the their them then there these they this those though through thus to until us usually very was we were
    what when where whether which while who whom will with within would you your""".split()  # noqa: SIM905
)


def singular(word: str) -> str:
    """A word without its regular English plural ending, by Harman's S-stemmer.

    A full stemmer would make "digital" a "digit".

    >>> [singular(word) for word in ("anomalies", "cysts", "stenosis")]
    ['anomaly', 'cyst', 'stenosis']
    """
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]
