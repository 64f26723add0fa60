"""The verdicts on the claims, in plain words."""

from collections import Counter
from dataclasses import dataclass

from lucidvec.evaluation import claims
from lucidvec.evaluation.claims import Comparison

_ORIGINS = {
    claims.INTERPRETABLE: "paper 1",
    claims.CHEAP: "paper 1",
    claims.SECOND_ORDER: "paper 2",
    claims.BLEND: "lucidvec",
}
_UNITS = {
    "is_by_category": ("points of interpretability", 1),
    "accuracy": ("points of accuracy", 1),
    "spearman": ("in correlation", 2),
    "mean_rank": ("places of mean rank", 0),
}


@dataclass
class Finding:
    claim: str
    origin: str
    verdict: str
    detail: str


def findings(comparisons: list[Comparison]) -> list[Finding]:
    groups = {claim: [c for c in comparisons if c.claim == claim] for claim in _ORIGINS}
    return [
        Finding(claim, _ORIGINS[claim], _verdict(group), _detail(group)) for claim, group in groups.items() if group
    ]


def _verdict(group: list[Comparison]) -> str:
    verdicts = {comparison.verdict for comparison in group}
    if len(verdicts) == 1:
        return verdicts.pop()
    if "holds" not in verdicts:
        return "fails in part"
    return "mixed" if "does not hold" in verdicts else "holds in part"


def _detail(group: list[Comparison]) -> str:
    counts = Counter(comparison.verdict for comparison in group)
    text = (
        f"Comparisons: {counts['holds']} for it, {counts['does not hold']} against it "
        f"and {counts['not settled']} too close to call."
    )
    for metric, (unit, decimals) in _UNITS.items():
        if ordered := sorted((c for c in group if c.metric == metric), key=lambda c: c.gain):
            ends = dict.fromkeys(
                f"{c.gain:+.{decimals}f} ({c.embedding}, {c.task if metric == 'mean_rank' else c.dataset})"
                for c in (ordered[0], ordered[-1])
            )
            text += f" The gain {'runs from' if len(ends) > 1 else 'is'} {' to '.join(ends)} {unit}."
    return text
