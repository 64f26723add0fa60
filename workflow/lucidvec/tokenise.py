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

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_SIGNS = re.compile("[™℠]")  # would otherwise be spelt out and glued to a word
_NUMBER = re.compile(r" \d+(?= )")
_NUMBER_RANGE = re.compile(r" \d+(?:-\d+)+(?= )")
_LOOSE_HYPHEN = re.compile(r"-(?:(?<=[ -]-)|(?=[ -]))")
_KEPT = (string.ascii_letters + string.digits + "\n").encode() + bytes(range(128, 256))
_PLAIN = bytes(b if b in _KEPT else 32 for b in range(256)).lower()
_HYPHENATED = bytes(b if b in _KEPT + b"-" else 32 for b in range(256)).lower()


@lru_cache(2**16)
def _fold(run: str) -> str:
    """Letters, digits and accents stay; invisible marks vanish; any other sign is a space."""
    kinds = {character: unicodedata.category(character) for character in run}
    return "".join(c if kinds[c][0] in "LMN" else "-" if c == "‐" else " " for c in run if kinds[c] != "Cf").lower()


def tokenise_lines(text: str, tokeniser: Tokeniser = "plain") -> list[str]:
    """Each line's tokens, joined by spaces. Whole documents go through at once, for speed."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _SIGNS.sub(" ", text))
        text = _NON_ASCII.sub(lambda run: _fold(run[0]), text)
    text = text.encode().translate(_PLAIN if tokeniser == "plain" else _HYPHENATED).decode()
    text = " " + text.replace("\n", " \n ") + " "
    if tokeniser == "hyphenated":
        text = _NUMBER_RANGE.sub(lambda found: found[0].replace("-", " "), _LOOSE_HYPHEN.sub(" ", text))
    return [" ".join(line.split()) for line in _NUMBER.sub(" 0", text).split("\n")]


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
