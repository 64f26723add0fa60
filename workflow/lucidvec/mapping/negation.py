"""Cues, after NegEx (Chapman et al. 2001), that a finding is denied.

"Absent" and "lack of" before a noun are no cues: "absent patella" is itself a finding.
"""

import re

_BEFORE = re.compile(
    r"^\W*(?:(?:the\s+)?(?:patient|pt|child|he|she|they|there)\s+)?(?:(?:has|had|have|is|was|are|were|does|did|shows?)\s+)?"
    r"(?:no|not|never|without|w/o|denies|denied|negative\s+for|neg\s+for|free\s+of|ruled\s+out)\b(?![-'])[\s:]+"
    r"(?:(?:any|known|have|had|show|further|evidence\s+(?:of|for)|history\s+of|hx\s+of|signs?\s+of)\s+)*",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"(?:(?<=\S)\s+(?:(?:is|was|are|were|has\s+been)\s+)?(?:ruled\s+out|excluded|denied|not\s+(?:present|seen|observed|noted|found|reported))"
    r"|[:(=]\s*(?:no|none|absent|negative)|-free)\W{0,3}$",
    re.IGNORECASE,
)


def strip_negation(phrase: str) -> tuple[str, bool]:
    """The finding without its cue, and whether there was one."""
    for cue in (_BEFORE, _AFTER):
        finding, count = cue.subn("", phrase, count=1)
        if count and finding.strip():
            return finding, True
    return phrase, False
