"""The figures, in one style. Saved they are black on white; in the page they follow its light or dark colours."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lucidvec.compute.arrays import unit_rows
from lucidvec.embedding import load
from lucidvec.report.manifest import Manifest
from lucidvec.report.model_views import grid_rows

INK = "#010101"  # swapped for the page's text colour
COLOURS = ["#8a94a0", "#2f8fd8", "#e08a00", "#12a37f", "#cc6fa8", "#d8552b", "#8b7fe0", "#a39b1c"]
MARKERS = "osD^vP"
STYLE: Any = {
    "font.size": 9.5, "svg.fonttype": "none", "svg.hashsalt": "lucidvec", "text.parse_math": False,
    "figure.constrained_layout.use": True, "axes.spines.top": False, "axes.spines.right": False,
    "legend.frameon": False, "grid.color": "#888888", "grid.alpha": 0.25, "axes.axisbelow": True, "axes.titlesize": 10,
    **dict.fromkeys(("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}  # fmt: skip


@dataclass
class Drawing:
    name: str
    caption: str
    svg: str


def draw_figures(
    scores: pd.DataFrame, manifest: Manifest, heat_map: list[list[str]], folder: Path
) -> dict[str, Drawing]:
    folder.mkdir()
    drawings, painter = {}, _Painter(scores, manifest)
    with mpl.rc_context(STYLE), warnings.catch_warnings(action="ignore"):  # of glyphs that the font lacks
        for name, caption, figure in (
            *painter.trade_off(),
            *painter.interpretability(),
            *painter.grid(),
            *painter.heat_map(heat_map),
            *painter.phenotypes(),
        ):
            figure.get_layout_engine().execute(figure)  # once, for all three copies
            figure.set_layout_engine("none")
            figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})
            figure.savefig(
                inline := io.StringIO(),
                format="svg",
                transparent=True,
                metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")),
            )
            svg = inline.getvalue()
            drawings[name] = Drawing(name, caption, svg[svg.index("<svg") :].replace(INK, "currentColor"))
    return drawings


Drawn = Iterator[tuple[str, str, Any]]  # name, caption and figure


class _Painter:
    """A colour for each sparse method (grey for dense), and a marker for each base."""

    def __init__(self, scores: pd.DataFrame, manifest: Manifest) -> None:
        self._scores, self._manifest = scores, manifest
        methods = {e.name: e.name.removesuffix(f"-{e.base}") if e.base else "" for e in manifest.first_seed}
        order = list(dict.fromkeys(["", *methods.values()]))
        bases = [e.name for e in manifest.first_seed if not e.base]
        self._looks: dict[str, dict[str, Any]] = {
            e.name: {
                "color": COLOURS[order.index(methods[e.name]) % len(COLOURS)],
                "marker": MARKERS[bases.index(e.base or e.name) % len(MARKERS)],
            }
            for e in manifest.first_seed
        }

    def _means(self, query: str, by: str | list[str] = "embedding") -> pd.DataFrame:
        return self._scores.query(query).dropna().groupby(by, sort=False)[["value", "low", "high"]].mean()

    def trade_off(self) -> Drawn:
        own, base, readable = (
            self._means(f"metric == '{m}'")["value"] for m in ("spearman", "spearman_base", "is_by_category")
        )
        kept = (100 * own / base.reindex(own.index).fillna(own))[lambda share: np.isfinite(share)]
        if len(names := kept.index.intersection(readable.index)) > 1:
            axes = Figure((7.5, 3.8)).subplots()
            for name in names:
                axes.plot(kept[name], readable[name], ls="", ms=9, label=name, **self._looks[name])
            axes.set(
                xlabel="Similarity kept (% of the base's, on the same pairs)",
                ylabel="Interpretability (is_by_category)",
            )
            axes.set_ylim(0, 1.1 * readable.max() + 0.1)
            axes.grid()
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
            yield (
                "trade_off",
                "Interpretability against similarity kept, as means over the data sets. Up and to the right is better.",
                axes.figure,
            )

    def interpretability(self) -> Drawn:
        sets = self._scores.query("metric == 'is_by_category'").dropna()["dataset"].unique()
        if len(sets):
            figure = Figure((7.5, 1.2 + 0.28 * len(self._looks)))
            for axes, dataset in zip(figure.subplots(1, len(sets), sharey=True, squeeze=False)[0], sets, strict=True):
                own, chance = (
                    self._means(f"metric == 'is_by_category{c}' and dataset == '{dataset}'") for c in ("", "_chance")
                )
                _bars(axes, own, [self._looks[name]["color"] for name in own.index])
                axes.plot(chance["value"], chance.index, "|", color=INK, ms=14, mew=2)
                axes.set(xlabel="is_by_category", title=dataset)
            yield (
                "interpretability",
                "Interpretability with 95% intervals. The tick in each bar is chance for that width.",
                figure,
            )

    def grid(self) -> Drawn:
        rows = [
            row
            for row in grid_rows(self._manifest)
            if row["coherence"] is not None and row["seed"] == self._manifest.embeddings[0].seed
        ]
        if rows:
            axes = Figure((7.5, 3.6)).subplots()
            for name, fits in pd.DataFrame(rows).groupby("embedding", sort=False):
                axes.plot(100 * fits["zeros"], fits["coherence"], lw=1, ms=8, mfc="none", **self._looks[name])
                axes.plot(
                    100 * fits[fits["selected"]]["zeros"],
                    fits[fits["selected"]]["coherence"],
                    ms=8,
                    label=name,
                    **self._looks[name],
                )
            axes.set(xlabel="Zeros (% of values)", ylabel="Coherence (mean cosine of top words)")
            axes.grid()
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
            yield ("grid", "Coherence against sparsity for each grid point. Filled points were selected.", axes.figure)

    def heat_map(self, groups: list[list[str]]) -> Drawn:
        texts = [text for group in groups for text in group]
        entries = [e for e in self._manifest.first_seed if e.base] or self._manifest.first_seed
        values = {e.name: unit_rows(load(e.path).mean_vectors(texts)) for e in entries} if texts else {}
        values = {name: rows for name, rows in values.items() if rows[: len(groups[0])].any()}
        if values:
            figure = Figure((7.5, len(values) * (0.5 + 0.19 * len(texts)) + 0.4))
            panels = figure.subplots(len(values), squeeze=False)[:, 0]
            for axes, (name, rows) in zip(panels, values.items(), strict=True):
                order = np.argsort(-rows[: len(groups[0])].mean(axis=0), kind="stable")
                image = axes.imshow(
                    rows[:, order], cmap="bwr", vmin=-0.2, vmax=0.2, aspect="auto", interpolation="none"
                )
                axes.set_yticks(
                    range(len(texts)),
                    [text + ("" if row.any() else " (no vector)") for text, row in zip(texts, rows, strict=True)],
                )
                axes.set_title(name, loc="left")
            panels[-1].set_xlabel("Dimensions, sorted by their mean over the first group")
            figure.colorbar(image, ax=panels, label="Value at unit length", extend="both", fraction=0.03, aspect=40)
            yield "heat_map", "Paper 1's Figure 2. A phrase is the mean of its known words.", figure

    def phenotypes(self) -> Drawn:
        measures = {
            "Synonyms: first match (%)": ("synonym", "first_match"),
            "Synonyms: mean rank": ("synonym", "mean_rank"),
            "Hypernyms: mean rank": ("hypernym", "mean_rank"),
        }
        has_several = self._scores.query("task == 'synonym'")["dataset"].nunique() > 1
        keys = ["dataset", "embedding", "variant"] if has_several else ["embedding", "variant"]
        means = {
            label: self._means(f"task == '{task}' and metric == '{metric}' and variant != 'random'", keys)
            for label, (task, metric) in measures.items()
        }
        if means := {label: frame for label, frame in means.items() if len(frame)}:
            figure = Figure((8.5, 1 + 0.28 * max(map(len, means.values()))))
            for axes, (label, frame) in zip(
                figure.subplots(1, len(means), sharey=True, squeeze=False)[0], means.items(), strict=True
            ):
                colours = [COLOURS[{"second_order": 1, "blend": 3}.get(key[-1], 0)] for key in frame.index]
                _bars(axes, frame.set_axis([", ".join(key) for key in frame.index]), colours)
                axes.set_xlabel(label)
            yield (
                "phenotypes",
                "The phenotype tasks with 95% intervals. A higher first match and lower ranks are better.",
                figure,
            )


def _bars(axes: Any, frame: pd.DataFrame, colours: list[str]) -> None:
    errors = np.abs([frame["value"] - frame["low"], frame["high"] - frame["value"]])
    axes.barh(frame.index, frame["value"], 0.7, color=colours, xerr=errors, error_kw={"ecolor": INK, "elinewidth": 1})
    axes.yaxis.set_inverted(True)
    axes.grid(axis="x")
