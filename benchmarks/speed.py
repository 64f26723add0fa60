"""Time each stage beside its peer, as whole commands that take turns, on the default experiment's data."""

import argparse
import os
from pathlib import Path
from statistics import median

import operations
from common import LUCIDVEC, downloaded, print_header, print_row, timed
from contests import WORK, Contest, Contests

STAGES = [name for name in vars(Contests) if not name.startswith("_")]
ROUNDS = 3


def measure(stage: str, contest: Contest, peak: float, peer_minutes: float) -> None:
    """Print a stage's row. A slow peer sits out the later rounds, once it has had `peer_minutes`."""

    def run_ours(threads: int | None) -> float:
        return timed(*LUCIDVEC, *contest.ours, *(["--threads", threads] if threads else [])).seconds

    run_ours(contest.threads)  # compiles the kernels, and fills any cache
    ours = []
    theirs: list[float] = []
    for _ in range(ROUNDS):
        ours.append(run_ours(contest.threads))
        if contest.peer and sum(theirs) < 60 * peer_minutes:
            run = timed(*contest.peer)
            theirs.append(contest.peer_seconds(run.output) if contest.peer_seconds else run.seconds)
    seconds = median(ours)
    counted = contest.operations()
    print_row(
        stage,
        f"{contest.peer_name}, {median(theirs):,.1f} s ({len(theirs)})" if theirs else "",
        f"{seconds:.1f} s ({min(ours):.1f}–{max(ours):.1f})",
        f"{median(theirs) / seconds:.2f}x" if theirs else "",
        f"{run_ours(1) / seconds:.2f}x" if counted else "",
        f"{counted / seconds / peak:.0%}" if counted else "",
        contest.quality(),
    )


def main() -> None:
    """Print the table of docs/performance.md, or the rows that are asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--pairs", nargs="+", type=Path, help="by default SimLex and WordSim")
    parser.add_argument("--vectors", type=Path, help="for the sparse fits; by default the Skip-gram trained here")
    parser.add_argument("--peer-minutes", type=float, default=10, help="after which a peer starts no further round")
    arguments = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    os.environ.update(OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="2")
    contests = Contests(arguments.pairs or [downloaded("simlex"), downloaded("wordsim")], arguments.vectors)
    peak = operations.peak()
    print(f"Matrix-product peak on two threads: {peak / 1e9:.0f} GFLOP/s\n")
    print_header("Stage", "Peer (runs)", "lucidvec (range)", "Ratio", "1 to 2 threads", "Share of peak", "Quality")
    for stage in arguments.only:
        if contest := getattr(contests, stage)():
            measure(stage, contest, peak, arguments.peer_minutes)


if __name__ == "__main__":
    main()
