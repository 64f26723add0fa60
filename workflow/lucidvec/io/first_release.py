"""Recognising the results of lucidvec 0.1.0, which kept no ledger, by their names and exact form."""

import json
import re
import struct
from pathlib import Path

from lucidvec.io.files import open_bytes

SNAKEMAKE_STAMP = ".snakemake_timestamp"  # touched in a job's output folder when the job ends
CLOCK_SLACK_SECONDS = 60  # copying a folder gives its files new times, in any order
_MODEL_FILE = r"embedding\.json|words\.txt|vectors\.np[yz]|weights\.npz"
_TABLE = (
    "headline|interpretability|similarity|similarity_paired|classification|classification_baselines|dimensions"
    "|synonym|hypernym|term_coverage|grid|claims|top_words|nearest_terms"
)
_WORKFLOW_FILE = "|".join(
    [
        rf"{_MODEL_FILE}|scores\.json|groups\.json|account\.tsv",
        rf"({_TABLE})\.(tsv|md|tex)|scores\.tsv|representative_words\.tsv|views\.json",
        r"index\.html|data/(model-\d+|phenotypes)\.js",
        r"figures/(trade_off|interpretability|grid|heat_map|phenotypes)\.(svg|pdf)",
        r"questions\.xlsx|key\.xlsx|run\.json|damaged\.tsv|pmc_manifest\.tsv",
        r"\d+(\.txt\.gz)?|intake\.json|sentences\.txt|counts\.tsv|entries|starts",
    ]
)
_TABLE_HEADERS = (
    ["phrase", "rank", "id", "name", "score", "no_match", "negated", "matched", "explanation"],
    ["category", "words", "verdict"],
)


def names_written_in(folder: Path) -> list[str]:
    """The relative paths of the files that a job, or the saving of a model, left in a folder."""
    stamp = folder / SNAKEMAKE_STAMP
    candidates = [file for pattern in ("*", "*/*") for file in folder.glob(pattern)]
    if _is_model(folder):
        pattern = rf"{_MODEL_FILE}|scores\.json" if stamp.exists() else _MODEL_FILE
    elif stamp.exists():
        pattern, ended = _WORKFLOW_FILE, stamp.stat().st_mtime + CLOCK_SLACK_SECONDS
        candidates = [file for file in candidates if file.lstat().st_mtime <= ended]
    else:
        return []
    names = (file.relative_to(folder).as_posix() for file in candidates if file.is_file() and not file.is_symlink())
    return sorted(name for name in names if re.fullmatch(pattern, name))


def wrote_file(file: Path) -> bool:
    """Whether a file has the very form of our word2vec files, of `map`'s table or of the categories' account."""
    try:
        if file.suffix.lower() == ".xlsx":
            return _is_our_header(_workbook_header(file))
        with open_bytes(file) as stream:
            header, _, rest = stream.read(2**20).partition(b"\n")
        if shape := re.fullmatch(rb"\d+ (\d+)", header):
            return _is_our_text(rest) or _is_our_binary(rest, dims=int(shape[1]))
        return _is_our_header(re.split("[\t,]", header.decode("utf-8-sig")))
    except Exception:  # whatever cannot be read is not ours
        return False


def _is_model(folder: Path) -> bool:
    try:
        return {"format_version", "tokeniser"}.issubset(json.loads((folder / "embedding.json").read_bytes()).keys())
    except (OSError, ValueError, AttributeError):
        return False


def _is_our_header(cells: list[object] | list[str]) -> bool:
    return any(cells[: len(header)] == header for header in _TABLE_HEADERS)


def _workbook_header(file: Path) -> list[object]:
    """The first row; or nothing if a spreadsheet program has saved the workbook since."""
    from openpyxl import load_workbook

    with file.open("rb") as stream:
        book = load_workbook(stream, read_only=True)
        return [] if book.properties.lastModifiedBy else list(next(book.active.values))


def _is_our_text(rows: bytes) -> bool:
    """We write each float32 to nine digits; other tools write six decimals, or the fewest digits that serve."""
    numbers = [number for row in rows.split(b"\n")[:-1][:20] for number in row.split(b" ")[1:]]
    try:
        singles = struct.unpack(f"{len(numbers)}f", struct.pack(f"{len(numbers)}f", *map(float, numbers)))
    except ValueError:
        return False
    has_nine_digits = any(len(number.strip(b"-0.")) >= 9 for number in numbers)
    return has_nine_digits and numbers == [b"%.9g" % single for single in singles]


def _is_our_binary(rows: bytes, dims: int) -> bool:
    """We end each row with a newline, which gensim does not. The original tool does, but starts with `</s>`."""
    row = rb"[^ \n]+ .{%d}\n" % (4 * dims)
    return not rows.startswith(b"</s> ") and bool(re.match(rb"(?s)(%b){2}|%b\Z" % (row, row), rows))
