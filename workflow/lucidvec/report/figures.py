"""The figures, in one style. Saved they are black on white; in the page they follow its light or dark colours."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lucidvec.compute.arrays import Array, unit_rows
from lucidvec.embedding import load
from lucidvec.report.manifest import Manifest
from lucidvec.report.model_views import grid_rows

INK = "#010101"  # swapped for the page's text colour
COLOURS = ["#8a94a0", "#2f8fd8", "#e08a00", "#12a37f", "#cc6fa8", "#d8552b", "#8b7fe0", "#a39b1c"]
MARKERS = "osD^vP"
VARIANT_COLOURS = {"second_order": COLOURS[1], "blend": COLOURS[3]}  # the other phrase systems are grey
WIDTH = 7.5  # inches, as are all sizes of figures
BAR_HEIGHT = 0.28
HEAT_MAP_LIMIT = 0.2  # the value, at unit length, that takes the full colour
STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9.5,
    "grid.alpha": 0.25,
    "grid.color": "#888888",
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "lucidvec",  # the same figure gives the same bytes
    "text.color": INK,
    "text.parse_math": False,  # a user's name may hold `$`
    "xtick.color": INK,
    "ytick.color": INK,
}
# The panels of the phenotypes' figure: each one's label, task and metric.
PHENOTYPE_PANELS = (
    ("Synonyms: first match (%)", "synonym", "first_match"),
    ("Synonyms: mean rank", "synonym", "mean_rank"),
    ("Hypernyms: mean rank", "hypernym", "mean_rank"),
)
Styles = dict[str, dict[str, Any]]  # each embedding's colour and marker, as matplotlib's keywords


@dataclass
class Drawing:
    """A finished figure, with the SVG to put in the page."""

    name: str
    caption: str
    svg: str


class _Plot(NamedTuple):
    """A figure that is not yet saved."""

    figure: Any
    caption: str


def draw_figures(
    scores: pd.DataFrame, manifest: Manifest, heat_map: list[list[str]], folder: Path
) -> dict[str, Drawing]:
    """Draw each figure that there is data for, and save it in a new folder. `heat_map` holds groups of words."""
    folder.mkdir()
    styles = _styles(manifest)
    drawings = {}
    with mpl.rc_context(STYLE), warnings.catch_warnings(action="ignore"):  # of glyphs that the font lacks
        plots = {
            "trade_off": _trade_off(scores, styles),
            "interpretability": _interpretability(scores, styles),
            "grid": _grid(manifest, styles),
            "heat_map": _heat_map(manifest, heat_map),
            "phenotypes": _phenotypes(scores),
        }
        for name, plot in plots.items():
            if plot:
                _save(plot.figure, folder, name)
                drawings[name] = Drawing(name, plot.caption, _inline_svg(plot.figure))
    return drawings


def _save(figure: Any, folder: Path, name: str) -> None:
    """Fix a figure's layout, once for all its copies, and save it as PDF and SVG with no date."""
    figure.get_layout_engine().execute(figure)
    figure.set_layout_engine("none")
    figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
    figure.savefig(folder / f"{name}.svg", metadata={"Date": None})


def _inline_svg(figure: Any) -> str:
    """A figure as an `<svg>` element that takes the page's text colour and background."""
    buffer = io.StringIO()
    no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(buffer, format="svg", transparent=True, metadata=no_metadata)
    document = buffer.getvalue()
    return document[document.index("<svg") :].replace(INK, "currentColor")


def _styles(manifest: Manifest) -> Styles:
    """A colour for each sparse method (grey for dense), and a marker for each base."""
    bases = [entry.name for entry in manifest.first_seed if not entry.base]
    colour_numbers = {"": 0}
    styles = {}
    for entry in manifest.first_seed:
        method = entry.name.removesuffix(f"-{entry.base}") if entry.base else ""
        colour_number = colour_numbers.setdefault(method, len(colour_numbers))
        marker_number = bases.index(entry.base or entry.name)
        styles[entry.name] = {
            "color": COLOURS[colour_number % len(COLOURS)],
            "marker": MARKERS[marker_number % len(MARKERS)],
        }
    return styles


def _means(scores: pd.DataFrame, metric: str, by: str | list[str] = "embedding") -> pd.DataFrame:
    """One metric's `value`, `low` and `high`, averaged within the groups that `by` makes. Blank scores are left out."""
    measured = scores[scores["metric"] == metric].dropna()
    return measured.groupby(by, sort=False)[["value", "low", "high"]].mean()


def _trade_off(scores: pd.DataFrame, styles: Styles) -> _Plot | None:
    """Each embedding's interpretability against the share of its base's similarity that it keeps."""
    interpretability = _means(scores, "is_by_category")["value"]
    similarity = _means(scores, "spearman")["value"]
    of_base = _means(scores, "spearman_base")["value"].reindex(similarity.index)
    kept = 100 * similarity / of_base.fillna(similarity)  # a dense embedding is its own base
    names = kept[np.isfinite(kept)].index.intersection(interpretability.index)
    if len(names) < 2:
        return None
    figure = Figure((WIDTH, 3.8))
    axes = figure.subplots()
    for name in names:
        axes.plot(kept[name], interpretability[name], linestyle="", markersize=9, label=name, **styles[name])
    axes.set_xlabel("Similarity kept (% of the base's, on the same pairs)")
    axes.set_ylabel("Interpretability (is_by_category)")
    axes.set_ylim(0, 1.1 * interpretability.max() + 0.1)
    _add_grid_and_legend(axes)
    caption = "Interpretability against similarity kept, as means over the data sets. Up and to the right is better."
    return _Plot(figure, caption)


def _interpretability(scores: pd.DataFrame, styles: Styles) -> _Plot | None:
    """A panel for each set of categories, with a bar for each embedding."""
    datasets = scores[scores["metric"] == "is_by_category"].dropna()["dataset"].unique()
    if not len(datasets):
        return None
    figure = Figure((WIDTH, 1.2 + BAR_HEIGHT * len(styles)))
    for axes, dataset in zip(_side_by_side(figure, len(datasets)), datasets, strict=True):
        on_dataset = scores[scores["dataset"] == dataset]
        own = _means(on_dataset, "is_by_category")
        chance = _means(on_dataset, "is_by_category_chance")
        _add_bars(axes, own, [styles[name]["color"] for name in own.index])
        axes.plot(chance["value"], chance.index, "|", color=INK, markersize=14, markeredgewidth=2)
        axes.set(xlabel="is_by_category", title=dataset)
    return _Plot(figure, "Interpretability with 95% intervals. The tick in each bar is chance for that width.")


def _grid(manifest: Manifest, styles: Styles) -> _Plot | None:
    """A line through each sparse embedding's grid points, for the first seed."""
    rows = [row for row in grid_rows(manifest) if row["seed"] == manifest.embeddings[0].seed]
    rows = [row for row in rows if row["coherence"] is not None]
    if not rows:
        return None
    figure = Figure((WIDTH, 3.6))
    axes = figure.subplots()
    for name, fits in pd.DataFrame(rows).groupby("embedding", sort=False):
        selected = fits[fits["selected"]]
        style: dict[str, Any] = styles[name] | {"markersize": 8}
        axes.plot(100 * fits["zeros"], fits["coherence"], linewidth=1, markerfacecolor="none", **style)
        axes.plot(100 * selected["zeros"], selected["coherence"], label=name, **style)
    axes.set_xlabel("Zeros (% of values)")
    axes.set_ylabel("Coherence (mean cosine of top words)")
    _add_grid_and_legend(axes)
    return _Plot(figure, "Coherence against sparsity for each grid point. Filled points were selected.")


def _heat_map(manifest: Manifest, groups: list[list[str]]) -> _Plot | None:
    """A panel of these texts' vectors for each sparse embedding, or for each dense one if there is none."""
    texts = [text for group in groups for text in group]
    if not texts:
        return None
    first_group = slice(len(groups[0]))
    entries = [entry for entry in manifest.first_seed if entry.base] or manifest.first_seed
    vectors = {entry.name: unit_rows(load(entry.path).mean_vectors(texts)) for entry in entries}
    vectors = {name: rows for name, rows in vectors.items() if rows[first_group].any()}
    if not vectors:
        return None
    panel_height = 0.5 + 0.19 * len(texts)
    figure = Figure((WIDTH, len(vectors) * panel_height + 0.4))
    panels = figure.subplots(len(vectors), squeeze=False)[:, 0]
    for axes, (name, rows) in zip(panels, vectors.items(), strict=True):
        order = np.argsort(-rows[first_group].mean(axis=0), kind="stable")
        image = _add_heat_map(axes, rows[:, order], texts)
        axes.set_title(name, loc="left")
    panels[-1].set_xlabel("Dimensions, sorted by their mean over the first group")
    figure.colorbar(image, ax=panels, label="Value at unit length", extend="both", fraction=0.03, aspect=40)
    return _Plot(figure, "Paper 1's Figure 2. A phrase is the mean of its known words.")


def _phenotypes(scores: pd.DataFrame) -> _Plot | None:
    """A panel for each of `PHENOTYPE_PANELS`, with a bar for each phrase system on each embedding."""
    has_several_ontologies = scores[scores["task"] == "synonym"]["dataset"].nunique() > 1
    keys = ["dataset", "embedding", "variant"] if has_several_ontologies else ["embedding", "variant"]
    systems = scores[scores["variant"] != "random"]
    frames = {}
    for label, task, metric in PHENOTYPE_PANELS:
        frame = _means(systems[systems["task"] == task], metric, keys)
        if len(frame):
            frames[label] = frame
    if not frames:
        return None
    most_bars = max(map(len, frames.values()))
    figure = Figure((WIDTH + 1, 1 + BAR_HEIGHT * most_bars))
    for axes, (label, frame) in zip(_side_by_side(figure, len(frames)), frames.items(), strict=True):
        colours = [VARIANT_COLOURS.get(variant, COLOURS[0]) for *_, variant in frame.index]
        names = [", ".join(key) for key in frame.index]
        _add_bars(axes, frame.set_axis(names), colours)
        axes.set_xlabel(label)
    return _Plot(figure, "The phenotype tasks with 95% intervals. A higher first match and lower ranks are better.")


def _side_by_side(figure: Figure, count: int) -> list[Any]:
    """A row of panels that share their vertical axis."""
    return list(figure.subplots(1, count, sharey=True, squeeze=False)[0])


def _add_grid_and_legend(axes: Any) -> None:
    """Add grid lines, and a legend to the right of the panel."""
    axes.grid()
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _add_bars(axes: Any, frame: pd.DataFrame, colours: list[str]) -> None:
    """Add a horizontal bar with its interval for each row of `_means`, from the top down."""
    errors = np.abs([frame["value"] - frame["low"], frame["high"] - frame["value"]])
    axes.barh(frame.index, frame["value"], 0.7, color=colours, xerr=errors, error_kw={"ecolor": INK, "elinewidth": 1})
    axes.yaxis.set_inverted(True)
    axes.grid(axis="x")


def _add_heat_map(axes: Any, rows: Array, texts: list[str]) -> Any:
    """Add `rows`, shape (texts, dims), as an image with a label for each, and return the image."""
    limit = HEAT_MAP_LIMIT
    image = axes.imshow(rows, cmap="bwr", vmin=-limit, vmax=limit, aspect="auto", interpolation="none")
    labels = [text if row.any() else f"{text} (no vector)" for text, row in zip(texts, rows, strict=True)]
    axes.set_yticks(range(len(texts)), labels)
    return image
