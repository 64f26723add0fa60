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
# The unit of each metric's gain, and the decimals to show.
_UNITS = {
    "is_by_category": ("points of interpretability", 1),
    "accuracy": ("points of accuracy", 1),
    "spearman": ("in correlation", 2),
    "mean_rank": ("places of mean rank", 0),
}


@dataclass
class Finding:
    """What all the tests of one claim say together. `origin` is who made the claim."""

    claim: str
    origin: str
    verdict: str
    detail: str


def findings(comparisons: list[Comparison]) -> list[Finding]:
    """A finding for each claim that was tested."""
    found = []
    for claim, origin in _ORIGINS.items():
        tests = [comparison for comparison in comparisons if comparison.claim == claim]
        if tests:
            found.append(Finding(claim, origin, _verdict(tests), _detail(tests)))
    return found


def _verdict(tests: list[Comparison]) -> str:
    """One verdict for a claim's tests, which may disagree."""
    verdicts = {test.verdict for test in tests}
    if len(verdicts) == 1:
        return verdicts.pop()
    if "holds" not in verdicts:
        return "fails in part"
    return "mixed" if "does not hold" in verdicts else "holds in part"


def _detail(tests: list[Comparison]) -> str:
    """The count of each verdict, and the range of the gains on each metric."""
    counts = Counter(test.verdict for test in tests)
    sentences = [
        f"Comparisons: {counts['holds']} for it, {counts['does not hold']} against it "
        f"and {counts['not settled']} too close to call."
    ]
    for metric in _UNITS:
        on_metric = [test for test in tests if test.metric == metric]
        if on_metric:
            sentences.append(_range_of_gains(on_metric))
    return " ".join(sentences)


def _range_of_gains(tests: list[Comparison]) -> str:
    """A sentence on the smallest and the largest gain among tests of one metric."""
    unit, decimals = _UNITS[tests[0].metric]
    by_gain = sorted(tests, key=lambda test: test.gain)
    smallest = _gain_and_place(by_gain[0], decimals)
    largest = _gain_and_place(by_gain[-1], decimals)
    if smallest == largest:
        return f"The gain is {smallest} {unit}."
    return f"The gain runs from {smallest} to {largest} {unit}."


def _gain_and_place(test: Comparison, decimals: int) -> str:
    """Such as `+3.2 (spine-glove, mesh)`."""
    place = test.task if test.metric == "mean_rank" else test.dataset
    return f"{test.gain:+.{decimals}f} ({test.embedding}, {place})"
