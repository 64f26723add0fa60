"""What stands between the words of a mention, as evidence for or against it."""

import math
from collections import Counter
from collections.abc import Callable

from lucidvec.mapping.annotate.readings import Reader
from lucidvec.mapping.annotate.sentences import Token
from lucidvec.mapping.annotate.words import OPTIONAL, are_opposed, direction

Evidence = dict[str, float]
MAX_SKIPPED_WORDS = 3  # in a gap that is no list
_JOINS = ("comma", "conjunction")


def gap_evidence(tokens: list[Token], positions: tuple[int, ...], at: int, reader: Reader) -> Evidence | None:
    """The evidence of the gap after `positions[at]`, or None if no mention can reach across it."""
    gap = _outside_brackets(tokens[positions[at] + 1 : positions[at + 1]])
    if gap is None:
        return None
    roles = Counter(token.role for token in gap)
    if roles["barrier"] or roles["colon"]:
        return None if len(gap) > 2 or roles["content"] else {"gap: barrier": 1}
    gap = [token for token in gap if token.role in _JOINS or (token.role == "content" and token.form not in OPTIONAL)]
    if roles["comma"] or roles["conjunction"]:
        evidence = _list_evidence(tokens, positions, at, gap, reader)
    else:
        is_phrase = bool(roles["function"] or roles["link"] or roles["with"])
        evidence = _insertion_evidence([tokens[position] for position in positions], gap, is_phrase, reader.is_site)
    if evidence is None:
        return None
    return evidence | {"gap: with": bool(roles["with"]), "gap: link": bool(roles["link"])}


def _outside_brackets(gap: list[Token]) -> list[Token] | None:
    """The tokens that no brackets enclose, or None if the mention itself would run into or out of some."""
    outside = []
    depth = 0
    for token in gap:
        if token.role == "bracket":
            depth += 1 if token.written in "([" else -1
        elif depth == 0:
            outside.append(token)
        if depth < 0:
            return None
    return None if depth else outside


def _insertion_evidence(
    used: list[Token], skipped: list[Token], is_phrase: bool, is_site: Callable[[str], bool]
) -> Evidence | None:
    """For a gap with no comma or conjunction: "palate [is] high", "overfolded [superior] helix"."""
    if not skipped:
        return {}
    said = sum({direction(token.form) for token in used})
    if len(skipped) > MAX_SKIPPED_WORDS or any(are_opposed(said, direction(token.form)) for token in skipped):
        return None
    classes = {is_site(token.form) for token in skipped}
    return {
        "gap: words": math.log(1 + len(skipped)),
        "gap: no phrase": not is_phrase,
        "gap: other quality": False in classes,
        "gap: quality and site": len(classes) > 1,
    }


def _list_evidence(
    tokens: list[Token], positions: tuple[int, ...], at: int, gap: list[Token], reader: Reader
) -> Evidence | None:
    """For a gap that must be part of a list whose items share a word. It holds only joins and content words."""
    before, after = tokens[positions[at]], tokens[positions[at + 1]]
    skipped = [token for token in gap if token.role == "content"]
    is_site = reader.is_site
    if not skipped:  # high[,] arched palate
        is_unlike = is_site(before.form) != is_site(after.form)
        return None if is_unlike and gap[-1].written != "/" else {"list: bare": 1}
    starts_with_join, ends_with_join = gap[0].role in _JOINS, gap[-1].role in _JOINS
    if starts_with_join == ends_with_join:
        return None
    if starts_with_join:  # short [and broad] thumbs
        item, shared, outside = before, after, positions[0] - 1
    else:  # short [fingers and] toes
        item, shared, outside = tokens[positions[-1]], before, positions[-1] + 1
    items = "".join("," if token.role in _JOINS else "w" for token in gap).split(",")
    return {
        "list: shared end" if starts_with_join else "list: shared start": 1,
        "list: words": math.log(len(skipped)),
        "list: long item": max(map(len, items)) > 1,
        "list: item goes on": 0 <= outside < len(tokens) and tokens[outside].role == "content",
        "list: unlike items": any(is_site(token.form) != is_site(item.form) for token in skipped),
        "list: like ends": is_site(item.form) == is_site(shared.form),
        "list: commas only": all(token.role != "conjunction" for token in gap),
    }
