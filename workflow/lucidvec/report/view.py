"""One table for people, and its three formats."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lucidvec.io.tables import write_table

_MARKDOWN_MARKUP = re.compile(
    r"""
      [\\`*|<>$~&]
    | \[ (?= [^\]]* \] [(\[] )  # opens a link, unlike the bracket of an interval
    | (?<!\w)_ | _(?!\w)        # within a word, an underscore is plain text
    """,
    re.VERBOSE,
)
_LATEX_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "†": r"$\dagger$",
        "–": "--",
        "[": "{[}",
        "]": "{]}",
    }
)


@dataclass
class View:
    """A table of text cells, with a title and a note. `name` is the stem of its files."""

    name: str
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, name: str, title: str, note: str, frame: pd.DataFrame) -> "View":
        """The view of a data frame, without its index. Missing values are blank."""
        header = [str(column) for column in frame.columns]
        values = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        rows = [[_on_one_line(str(value)) for value in row] for row in values]
        return cls(name, title, note, header, rows)

    def markdown(self) -> str:
        """The table in GitHub's Markdown."""
        rule = ["---"] * len(self.header)
        return "".join(_markdown_row(cells) for cells in (self.header, rule, *self.rows))

    def latex(self) -> str:
        """The table as a `tabular`, which needs the booktabs package."""
        alignment = "l" * len(self.header)
        lines = [
            r"\begin{tabular}{" + alignment + "}",
            r"\toprule",
            _latex_row(self.header),
            r"\midrule",
            *map(_latex_row, self.rows),
            r"\bottomrule",
            r"\end{tabular}",
        ]
        return "\n".join(lines) + "\n"

    def write(self, folder: Path) -> None:
        """Write the table as TSV, Markdown and LaTeX."""
        write_table(self.header, self.rows, folder / f"{self.name}.tsv")
        page = f"**{_as_markdown(self.title)}**\n\n{self.markdown()}\n{_as_markdown(self.note)}\n"
        (folder / f"{self.name}.md").write_text(page, encoding="utf-8")
        (folder / f"{self.name}.tex").write_text(self.latex(), encoding="utf-8")


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _as_markdown(text: str) -> str:
    """Escape text so that none of it is taken for Markdown, HTML or mathematics."""
    return _MARKDOWN_MARKUP.sub(r"\\\g<0>", _on_one_line(text))


def _markdown_row(cells: list[str]) -> str:
    return "| " + " | ".join(map(_as_markdown, cells)) + " |\n"


def _latex_row(cells: list[str]) -> str:
    return " & ".join(cell.translate(_LATEX_ESCAPES) for cell in cells) + r" \\"
