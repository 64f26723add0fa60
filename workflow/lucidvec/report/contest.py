"""Which of several embeddings or systems leads on a metric, and which cannot be told from it."""

from collections import Counter
from dataclasses import dataclass

from lucidvec.evaluation.estimates import MIN_UNITS
from lucidvec.report.standings import Standing


@dataclass
class Contest:
    """`level` holds the leader and then those that it is not clearly ahead of, from the best down.

    "Clearly" means that the 95% interval of the difference lies above zero. Those `apart` were scored on other items.
    """

    level: list[Standing]
    behind: list[Standing]
    apart: list[Standing]
    has_enough_items: bool  # for an interval to be trusted

    @property
    def leader(self) -> Standing:
        """The one with the highest score."""
        return self.level[0]


def contest(standings: list[Standing], metric: str, on_same_items: bool = False) -> Contest | None:
    """Compare those that have a metric, where higher is better; or `on_same_items`, the largest such group."""
    ranked = sorted((one for one in standings if metric in one), key=lambda one: -one.value(metric))
    if not ranked:
        return None
    apart = []
    if on_same_items:
        ((commonest, _),) = Counter(one.items(metric) for one in standings if metric in one).most_common(1)
        apart = [one for one in ranked if one.items(metric) != commonest]
        ranked = [one for one in ranked if one not in apart]
    best = ranked[0][metric]
    behind = [one for one in ranked[1:] if (best - one[metric]).low > 0]
    return Contest([one for one in ranked if one not in behind], behind, apart, best.units >= MIN_UNITS)
