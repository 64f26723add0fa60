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


def write_copies(corpus: Path, folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    for copy in range(count):
        rng, spellings = random.Random(copy), dict[str, str]()
        with corpus.open() as lines, (folder / f"{copy}.txt").open("w") as out:
            while block := lines.readlines(2**22):
                tokens = "".join(block).replace("\n", " \n ").split(" ")
                for word in sorted(set(tokens).difference(spellings)):
                    spellings[word] = (
                        f"{word}x{copy}" if copy and word.isalpha() and rng.random() < RENAMED_SHARE else word
                    )
                out.write(" ".join(map(spellings.__getitem__, tokens)))


def prepare(corpus: Path, copies: int, memory_mb: int) -> dict[str, Run]:
    """The workflow's own steps, each as one process. All the text goes through a single shard."""
    shutil.rmtree(WORK, ignore_errors=True)
    write_copies(corpus, WORK / "text", copies)
    runs = {}

    def step(name: str, out: str, settings: dict[str, object], **inputs: str) -> None:
        flags = [part for flag, path in inputs.items() for part in (f"--{flag}", WORK / path)]
        runs[name] = timed(
            sys.executable, "-m", "lucidvec.step", name, *flags, "--out", WORK / out, "--with", json.dumps(settings)
        )

    memory: dict[str, object] = {"memory_mb": memory_mb}
    step("corpus.extract.extract_shard", "extract", {"settings": {}}, source="text")
    step(
        "corpus.shuffle.shuffle_shard",
        "shard",
        memory | {"collocations": [], "seed": 1, "shard": 0, "shards": 1},
        extracts="extract",
    )
    step("dense.vocabulary.build_vocabulary", "vocabulary", {"min_count": 5}, shards="shard")
    step("dense.vocabulary.encode_shard", "ids", {}, shard="shard", vocabulary="vocabulary")
    step("dense.cooccurrence.count_shard", "part", memory | {"window": 15}, ids="ids", vocabulary="vocabulary")
    step("dense.cooccurrence.merge_counts", "counts", memory, parts="part", vocabulary="vocabulary")
    sizes = {
        path.name: sum(f.stat().st_size for f in (path, *path.rglob("*"))) >> 20 for path in sorted(WORK.iterdir())
    }
    print(f"{copies} copies, MB on disk: {sizes}", file=sys.stderr)
    shutil.rmtree(WORK)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the output of `lucidvec extract`")
    parser.add_argument("--memory-mb", type=int, default=1000)
    arguments = parser.parse_args()
    small, large = (prepare(arguments.corpus, copies, arguments.memory_mb) for copies in (1, 10))
    print_header("Step", "Once", "Ten times", "Ratio", "Peak memory at ten times")
    for name, steps in [*((name.rpartition(".")[2], [name]) for name in small), ("all", list(small))]:
        before, after = (sum(runs[step].seconds for step in steps) for runs in (small, large))
        print_row(
            name,
            f"{before:.0f} s",
            f"{after:.0f} s",
            f"{after / before:.1f}",
            f"{max(large[step].megabytes for step in steps):.0f} MB",
        )


if __name__ == "__main__":
    main()
