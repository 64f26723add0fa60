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

_NON_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # unlike `+`, this form is searched for quickly
_NUMBER = re.compile(rb"[0-9](?<= [0-9])[0-9]*(?= )")  # starting at the digit is faster than at the space
_NUMBER_RANGE = re.compile(rb" \d+(?:-\d+)+(?= )")
_LOOSE_HYPHEN = re.compile(rb"-(?:(?<=[ -]-)|(?=[ -]))")
_KEPT = (string.ascii_letters + string.digits + "\n").encode() + bytes(range(128, 256))
_PLAIN = bytes(b if b in _KEPT else 32 for b in range(256)).lower()
_HYPHENATED = bytes(b if b in _KEPT + b"-" else 32 for b in range(256)).lower()


@lru_cache(2**16)
def _fold(run: str) -> str:
    """Letters, digits and accents stay; invisible marks vanish; any other sign is a space."""
    kinds = {character: unicodedata.category(character) for character in run}
    return "".join(c if kinds[c][0] in "LMN" else "-" if c == "‐" else " " for c in run if kinds[c] != "Cf").lower()


def _folded(line: str) -> str:
    line = line.replace("™", " ").replace("℠", " ")  # would otherwise be spelt out and glued to a word
    return _NON_ASCII.sub(lambda run: _fold(run[0]), unicodedata.normalize("NFKC", line))


def tokenise_lines(text: str, tokeniser: Tokeniser = "plain") -> list[str]:
    """Each line's tokens, joined by spaces. Whole documents go through at once, and as bytes, for speed."""
    if not text.isascii():
        text = "\n".join([line if line.isascii() else _folded(line) for line in text.split("\n")])
    data = (
        b" " + text.encode().translate(_PLAIN if tokeniser == "plain" else _HYPHENATED).replace(b"\n", b" \n ") + b" "
    )
    if tokeniser == "hyphenated":
        data = _NUMBER_RANGE.sub(lambda found: found[0].replace(b"-", b" "), _LOOSE_HYPHEN.sub(b" ", data))
    data = _NUMBER.sub(b"0", data)
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return [line.strip(" ") for line in data.decode().split("\n")]


def tokenise(text: str, tokeniser: Tokeniser = "plain") -> list[str]:
    return tokenise_lines(text.replace("\n", " "), tokeniser)[0].split()


def join_collocations(tokens: list[str], is_known: Callable[[str], bool]) -> list[str]:
    """Join neighbours, from the left, where the joined form is known."""
    joined: list[str] = []
    free = False
    for token in tokens:
        if free and is_known(pair := joined[-1] + JOINER + token):
            joined[-1], free = pair, False
        else:
            joined.append(token)
            free = True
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
    """Regular English plurals only (Harman's S-stemmer): a full stemmer would make "digital" a "digit"."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]
