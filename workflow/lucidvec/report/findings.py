"""The verdicts on the claims, in plain words, and the table of their tests."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from lucidvec.evaluation import claims
from lucidvec.evaluation.claims import ALPHA, MARGINS, Comparison
from lucidvec.evaluation.estimates import MIN_UNITS
from lucidvec.report import glossary
from lucidvec.report.glossary import PHENOTYPE_PAPER, SPARSE_PAPER
from lucidvec.report.view import Column, View
from lucidvec.report.wording import counted, listed, number, span, with_interval

SMALLEST_SHOWN_P = 0.001
HOLDS, FAILS, UNSETTLED = "holds", "does not hold", "not settled"


class _Claim(NamedTuple):
    """A claim as a reader meets it: who made it, the unit of its gains, and what a run needs to test it."""

    statement: str
    origin: str
    unit: str
    needs: str


_READABILITY, _SIMILARITY, _RANK = "points of readability", "in correlation", "places of mean rank"
_CLAIMS = {  # by the claim and the metric of their tests
    (claims.INTERPRETABLE, "is_by_category"): _Claim(
        "A sparse embedding is more readable than its base",
        SPARSE_PAPER,
        _READABILITY,
        "a sparse method and categories",
    ),
    (claims.CHEAP, "spearman"): _Claim(
        f"A sparse embedding loses little word similarity: under {MARGINS['spearman']:g} of correlation",
        SPARSE_PAPER,
        _SIMILARITY,
        "a sparse method and rated pairs of words",
    ),
    (claims.CHEAP, "accuracy"): _Claim(
        f"A sparse embedding loses little in classifying texts: under {MARGINS['accuracy']:g} points of accuracy",
        SPARSE_PAPER,
        "points of accuracy",
        "a sparse method and labelled texts",
    ),
    (claims.SPINE_READS_BETTER, "is_by_category"): _Claim(
        "The method SPINE is more readable than SPOWV", SPARSE_PAPER, _READABILITY, "both methods and categories"
    ),
    (claims.SPOWV_KEEPS_MORE, "spearman"): _Claim(
        "SPOWV keeps more word similarity than SPINE",
        SPARSE_PAPER,
        _SIMILARITY,
        "both methods and rated pairs of words",
    ),
    (claims.LINKED_PAGES, "mean_rank"): _Claim(
        "Representing a phrase by its linked encyclopedia pages beats the mean of its word vectors",
        PHENOTYPE_PAPER,
        _RANK,
        "an ontology, an encyclopedia, and linked_pages among phenotypes.methods",
    ),
    (claims.SECOND_ORDER, "mean_rank"): _Claim(
        "Representing a phrase by the passages about each word (second order) beats the mean of its word vectors",
        f"{PHENOTYPE_PAPER}, as lucidvec adapts it",
        _RANK,
        "an ontology, an encyclopedia, and second_order among phenotypes.methods",
    ),
    (claims.BLEND, "mean_rank"): _Claim(
        "A blend of vectors and spelling beats the mean of a phrase's word vectors",
        "lucidvec",
        _RANK,
        "an ontology, and blend among phenotypes.methods",
    ),
}


@dataclass
class Finding:
    """What all the tests of one claim say together. `tone` is `good`, `bad` or `unsure`."""

    claim: str
    origin: str
    verdict: str
    tone: str
    detail: str


def findings(comparisons: list[Comparison]) -> list[Finding]:
    """A finding for each claim. One that the run could not test says what it needs."""
    found = []
    for key, claim in _CLAIMS.items():
        tests = [test for test in comparisons if (test.claim, test.metric) == key]
        detail = _detail(tests, claim) if tests else f"It needs {claim.needs}."
        found.append(Finding(claim.statement, claim.origin, *_verdict(tests), detail))
    return found


def _verdict(tests: list[Comparison]) -> tuple[str, str]:
    """One verdict for a claim's tests, which may disagree, and its tone."""
    counts = Counter(test.verdict for test in tests)
    if len(counts) < 2:
        verdict = next(iter(counts), "not tested")
        return verdict, {HOLDS: "good", FAILS: "bad"}.get(verdict, "unsure")
    if not counts[HOLDS]:
        return f"fails in {counts[FAILS]} of {len(tests)}", "bad"
    if counts[FAILS]:
        return "mixed", "unsure"
    return "mostly not settled" if counts[UNSETTLED] > counts[
        HOLDS
    ] else f"holds in {counts[HOLDS]} of {len(tests)}", "unsure"


def _detail(tests: list[Comparison], claim: _Claim) -> str:
    """The count of each verdict, the range of the gains, and where the claim fails."""
    counts = Counter(test.verdict for test in tests)
    gains = span((test.gain for test in tests), _decimals(tests[0]), signed=True)
    sentences = [
        f"Of {counted(len(tests), 'comparison')}: {counts[HOLDS]} for, {counts[FAILS]} against, "
        f"{counts[UNSETTLED]} too close to call.",
        f"The difference is {gains} {claim.unit}.",
    ]
    if 0 < counts[FAILS] < len(tests):
        failing = dict.fromkeys(test.embedding for test in tests if test.verdict == FAILS)
        sentences.append(f"It fails for {listed(list(failing), most=3)}.")
    return " ".join(sentences)


def _decimals(test: Comparison) -> int:
    """With fewer, a change of correlation near the margin could not be told from it."""
    return 3 if test.metric == "spearman" else 1


def claims_view(comparisons: list[Comparison]) -> View:
    """The table of every test of a claim."""
    tests = sorted(comparisons, key=lambda test: list(_CLAIMS).index((test.claim, test.metric)))
    has_seeds = len({test.seed for test in tests}) > 1
    columns = {
        "claim": Column("Claim", "group"),
        "embedding": Column("Embedding"),
        "verdict": Column("Verdict"),
        "gain": Column(
            "Difference", "number", "From what the claim compares with, on the same items.", glossary.HIGHER, "0"
        ),
        "p, Holm": Column("p", "number", "Of a two-sided paired bootstrap test, after Holm's correction for all rows."),
        "task": Column("Data", "prose"),
        "n": Column("Items", "number"),
    }
    note = (
        f"A claim holds, or does not, where p is under {ALPHA}. A claim of little loss is tested against its margin, "
        f"and the others against 0. Fewer than {MIN_UNITS} items settle nothing. Brackets hold 95% intervals, which "
        "are not corrected: one may exclude the margin while the verdict is not settled."
    )
    shown = [_shown(test, has_seeds) for test in tests]
    return View.of("claims", "Every test of the claims", note, list(map(_stored, tests)), columns, shown)


def _stored(test: Comparison) -> dict[str, str]:
    return {
        "claim": test.claim,
        "embedding": test.embedding,
        "seed": str(test.seed),
        "task": f"{test.task}, {test.dataset}",
        "metric": test.metric,
        "gain": f"{test.gain:+z.3f} [{test.low:+z.3f}, {test.high:+z.3f}]",
        "n": str(test.n),
        "p": f"{test.p:.2g}",
        "p, Holm": f"{test.p_holm:.2g}",
        "verdict": test.verdict,
        "margin": f"{test.margin:g}",
    }


def _shown(test: Comparison, has_seeds: bool) -> dict[str, str]:
    return {
        "claim": _CLAIMS[test.claim, test.metric].statement,
        "embedding": test.embedding + f" (seed {test.seed})" * has_seeds,
        "verdict": test.verdict,
        "gain": with_interval(test.gain, test.low, test.high, _decimals(test), signed=True),
        "p, Holm": f"< {SMALLEST_SHOWN_P}" if test.p_holm < SMALLEST_SHOWN_P else number(test.p_holm, 3),
        "task": f"{test.dataset}, {test.task}s" if test.metric == "mean_rank" else test.dataset,
        "n": number(test.n, 0),
    }
