"""Time and memory of corpus preparation and co-occurrence counting, on a corpus and on ten varied copies of it."""

import argparse
import json
import random
import shutil
import sys
from pathlib import Path

from common import Run, print_header, print_row, timed

WORK = Path("results/scale")
RENAMED_SHARE = 0.1  # of the distinct words of each further copy, so that vocabulary and pairs grow too
BLOCK_BYTES = 2**22


def write_copy(corpus: Path, copy: int, out: Path) -> None:
    """Copy the corpus. Every copy but number 0 renames some of its words."""
    rng = random.Random(copy)
    spellings: dict[str, str] = {}
    with corpus.open() as lines, out.open("w") as stream:
        while block := lines.readlines(BLOCK_BYTES):
            tokens = "".join(block).replace("\n", " \n ").split(" ")
            for word in sorted(set(tokens).difference(spellings)):
                is_renamed = copy and word.isalpha() and rng.random() < RENAMED_SHARE
                spellings[word] = f"{word}x{copy}" if is_renamed else word
            stream.write(" ".join(map(spellings.__getitem__, tokens)))


def run_step(function: str, arguments: dict[str, object]) -> Run:
    """Run a function as a rule does: paths and text go as they are, and other values as JSON."""
    flags = []
    for name, value in arguments.items():
        flags.append(f"--{name}")
        if value is not None:  # a flag alone gives no path
            flags.append(str(value) if isinstance(value, Path | str) else json.dumps(value))
    return timed(sys.executable, "-m", "lucidvec.pipeline.step", function, *flags)


def prepare(corpus: Path, copies: int, memory_mb: int) -> dict[str, Run]:
    """Measure the workflow's own steps on copies of the corpus, each as one process and with a single shard."""
    shutil.rmtree(WORK, ignore_errors=True)
    text = WORK / "text"
    text.mkdir(parents=True)
    for copy in range(copies):
        write_copy(corpus, copy, text / f"{copy}.txt")

    extract, shard, vocabulary, ids, part, counts = (
        WORK / name for name in ("extract", "shard", "vocabulary", "ids", "part", "counts")
    )
    one_shard = {"shard": 0, "shards": 1}
    reading = {"layout": {}, "tokeniser": "plain", "reader": "lucidvec", "max_damaged": 0.1}
    shuffling = {"collocations": None, "seed": 1, "memory_mb": memory_mb}
    counting = {"vocabulary": vocabulary, "memory_mb": memory_mb}
    steps: dict[str, dict[str, object]] = {
        "corpus.extract.extract_shard": {"source": text, "out": extract, **reading, **one_shard},
        "corpus.shuffle.shuffle_shard": {"extracts": extract, "out": shard, **shuffling, **one_shard},
        "dense.vocabulary.build_vocabulary": {"shards": shard, "out": vocabulary, "min_count": 5},
        "dense.vocabulary.encode_shard": {"shard": shard, "out": ids, "vocabulary": vocabulary},
        "dense.cooccurrence.count_shard": {"ids": ids, "out": part, "window": 15, **counting},
        "dense.cooccurrence.merge_counts": {"parts": part, "out": counts, **counting},
    }
    runs = {function.rpartition(".")[2]: run_step(function, arguments) for function, arguments in steps.items()}

    sizes = {path.name: megabytes_on_disk(path) for path in sorted(WORK.iterdir())}
    print(f"{copies} copies, MB on disk: {sizes}", file=sys.stderr)
    shutil.rmtree(WORK)
    return runs


def megabytes_on_disk(path: Path) -> int:
    """The size of a file, or of all that a folder holds."""
    return sum(file.stat().st_size for file in (path, *path.rglob("*"))) // 2**20


def compare(label: str, small: list[Run], large: list[Run]) -> None:
    """Print the row for one or more steps, from their runs on one copy and on ten."""
    once = sum(run.seconds for run in small)
    ten_times = sum(run.seconds for run in large)
    peak = max(run.megabytes for run in large)
    print_row(label, f"{once:.0f} s", f"{ten_times:.0f} s", f"{ten_times / once:.1f}", f"{peak:.0f} MB")


def main() -> None:
    """Print the table of docs/performance.md for the corpus that is given."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the output of `lucidvec extract`")
    parser.add_argument("--memory-mb", type=int, default=1000)
    arguments = parser.parse_args()
    small = prepare(arguments.corpus, 1, arguments.memory_mb)
    large = prepare(arguments.corpus, 10, arguments.memory_mb)
    print_header("Step", "Once", "Ten times", "Ratio", "Peak memory at ten times")
    for step in small:
        compare(step, [small[step]], [large[step]])
    compare("all", list(small.values()), list(large.values()))


if __name__ == "__main__":
    main()
