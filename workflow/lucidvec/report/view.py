"""One table for people, and its three formats."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lucidvec.io.tables import write_table

_MARKDOWN = re.compile(r"[\\`*|<>$~&]|\[(?=[^\]]*\][(\[])|(?<!\w)_|_(?!\w)")
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "†": r"$\dagger$", "–": "--", "[": "{[}", "]": "{]}",
}  # fmt: skip


def _as_markdown(text: str) -> str:
    """Escape text so that none of it is taken for Markdown, HTML or mathematics."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


@dataclass
class View:
    name: str
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, name: str, title: str, note: str, frame: pd.DataFrame) -> "View":
        cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        return cls(
            name, title, note, list(map(str, frame.columns)), [[" ".join(str(c).split()) for c in row] for row in cells]
        )

    def markdown(self) -> str:
        lines = [[_as_markdown(cell) for cell in row] for row in (self.header, *self.rows)]
        lines.insert(1, ["---"] * len(self.header))
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def latex(self) -> str:
        header, *rows = (
            " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in row) + r" \\"
            for row in (self.header, *self.rows)
        )
        lines = [
            rf"\begin{{tabular}}{{{'l' * len(self.header)}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
        ]
        return "\n".join(lines) + "\n"

    def write(self, folder: Path) -> None:
        write_table(self.header, self.rows, folder / f"{self.name}.tsv")
        page = f"**{_as_markdown(self.title)}**\n\n{self.markdown()}\n{_as_markdown(self.note)}\n"
        (folder / f"{self.name}.md").write_text(page, encoding="utf-8")
        (folder / f"{self.name}.tex").write_text(self.latex(), encoding="utf-8")
