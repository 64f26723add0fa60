"""Cues, after NegEx (Chapman et al. 2001), that a finding is denied.

"Absent" and "lack of" before a noun are no cues: "absent patella" is itself a finding.
"""

import re

_CUE_BEFORE = re.compile(
    r"""
    ^\W*
    (?: (?: (?:the\s+)? (?:patient|pt|child|he|she|they|there) ) \s+ )?     # a subject
    (?: (?:has|had|have|is|was|are|were|does|did|shows?) \s+ )?             # a verb
    (?: no|not|never|without|w/o|denies|denied|negative\s+for|neg\s+for|free\s+of|ruled\s+out )
    \b (?![-']) [\s:]+
    (?: (?:any|known|have|had|show|further|evidence\s+(?:of|for)|history\s+of|hx\s+of|signs?\s+of) \s+ )*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CUE_AFTER = re.compile(
    r"""
    (?: (?<=\S) \s+ (?: (?:is|was|are|were|has\s+been) \s+ )?
        (?: ruled\s+out|excluded|denied|not\s+(?:present|seen|observed|noted|found|reported) )
      | [:(=] \s* (?:no|none|absent|negative)       # a form's answer, as in "Fever: no"
      | -free
    )
    \W{0,3} $
    """,
    re.IGNORECASE | re.VERBOSE,
)


def strip_negation(phrase: str) -> tuple[str, bool]:
    """The finding without its cue, and whether there was one.

    >>> strip_negation("denies any chest pain"), strip_negation("absent patella")
    (('chest pain', True), ('absent patella', False))
    """
    for cue in (_CUE_BEFORE, _CUE_AFTER):
        finding, count = cue.subn("", phrase, count=1)
        if count and finding.strip():
            return finding, True
    return phrase, False
