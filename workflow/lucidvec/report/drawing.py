"""Laying out and saving a figure. Saved it is black on white; in the page it follows the light or dark colours."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine

from lucidvec.io.tables import write_table

INK = "#010101"  # swapped for the page's text colour
COLUMN_WIDTH = 3.4  # inches, as are all sizes: one column of a paper, at which text is also legible on a phone
PAGE_WIDTH = 7.0
KEY_ENTRY_WIDTH = 1.6
KEY_LINE_HEIGHT = 0.2
STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": INK,
    "axes.facecolor": "none",
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9,
    "figure.facecolor": "none",
    "font.size": 8.5,
    "grid.alpha": 0.25,
    "grid.color": "#888888",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "lucidvec",  # the same figure gives the same bytes
    "text.color": INK,
    "text.parse_math": False,  # a user's name may hold `$`
    "xtick.color": INK,
    "ytick.color": INK,
}


@dataclass
class Plot:
    """A figure that is not yet drawn: a function for each panel, which takes its axes, and the data that they show."""

    caption: str
    data: pd.DataFrame
    panels: list[Callable[[Any], None]]
    height: float  # of a panel
    key: dict[str, Any] = field(default_factory=dict)  # each entry's artist
    shares_rows: bool = False  # whether panels side by side have one vertical axis


@dataclass
class Drawing:
    """A saved figure, as `<svg>` elements for the page. If it has several panels, `stacked` is for narrow screens."""

    caption: str
    svg: str
    stacked: str | None


def draw(plot: Plot, folder: Path, name: str) -> Drawing:
    """Save a figure as PDF and SVG with no date, and its data as TSV."""
    write_table(list(plot.data.columns), plot.data.to_numpy().tolist(), folder / f"{name}.tsv")
    with _styled():
        figure = _laid_out(plot, columns=len(plot.panels))
        figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
        document = _svg(figure)
        stacked = _svg(_laid_out(plot, columns=1)) if len(plot.panels) > 1 else None
    on_white = document.replace("<svg ", '<svg style="background: white" ', 1)
    (folder / f"{name}.svg").write_text(on_white, encoding="utf-8")
    return Drawing(plot.caption, _inline(document), stacked and _inline(stacked))


@contextmanager
def _styled() -> Iterator[None]:
    with mpl.rc_context(STYLE), warnings.catch_warnings(action="ignore"):  # of glyphs that the font lacks
        yield


def _laid_out(plot: Plot, columns: int) -> Figure:
    """The figure with its panels in a row or in one column, and its layout fixed once for all its copies."""
    width = COLUMN_WIDTH if columns == 1 else PAGE_WIDTH
    key_columns = int(width / KEY_ENTRY_WIDTH)
    key_height = KEY_LINE_HEIGHT * len(range(0, len(plot.key), key_columns))
    rows = len(plot.panels) // columns
    height = rows * plot.height + key_height
    figure = Figure((width, height))
    grid = figure.subplots(rows, columns, sharey="row" if plot.shares_rows else False, squeeze=False)
    for fill, axes in zip(plot.panels, grid.flat, strict=True):
        fill(axes)
    # It measures the labels once, where the constrained layout takes twice as long.
    TightLayoutEngine(pad=0.5, h_pad=1.5, w_pad=1.5, rect=(0, key_height / height, 1, 1)).execute(figure)
    if plot.key:
        placing: dict[str, Any] = {"loc": "lower center", "ncols": key_columns, "columnspacing": 1, "borderaxespad": 0}
        figure.legend(plot.key.values(), list(plot.key), **placing)
    return figure


def _svg(figure: Figure) -> str:
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return buffer.getvalue()


def _inline(document: str) -> str:
    """An SVG document as an element that takes the page's text colour."""
    return document[document.index("<svg") :].replace(INK, "currentColor")
