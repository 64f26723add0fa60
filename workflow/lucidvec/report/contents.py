"""The names of the tables and figures that a run may write."""

from lucidvec.report.pivots import PIVOTS, plain_pivots

TABLES = ["headline", *(pivot.name for pivot in (*PIVOTS, *plain_pivots()))]
TABLES += ["grid", "claims", "top_words", "nearest_terms"]
FIGURES = ["trade_off", "interpretability", "grid", "heat_map", "phenotypes"]
