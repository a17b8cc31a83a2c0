"""Times each case as a library compiled ahead of time, in turns with a session that compiles it.

A library has the default CPUs and the shapes of the case's inputs, and its answers are checked. A
figure is the lowest of the rounds' medians.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.benchmark import cases
from tools.benchmark.cases import Case


def ratios(case: Case, scratch: Path, args: argparse.Namespace) -> list[float]:
    """The library's time over the session's, for each number of threads."""

    def weir(*words: object) -> bytes:
        command = [args.weir, *words, "--inputs", case.folder / "inputs.npz"]
        return subprocess.check_output([str(word) for word in command])

    library, output = scratch / "model.so", scratch / "out.npz"
    weir("compile", case.model, *case.selection(), "-o", library)
    weir("run", library, "--output", output)
    if fault := case.judge(cases.read(output)):
        sys.exit(f"{case.name}: {fault}")

    def milliseconds(threads: int, *model: object) -> float:
        report = weir("bench", *model, "--threads", threads, "--seconds", args.seconds, "--json")
        return float(json.loads(report)["median_ms"])

    session = [case.model, *case.selection(), "--engine", "compiled"]
    found = []
    for threads in args.threads:
        rounds = [
            (milliseconds(threads, library), milliseconds(threads, *session))
            for _ in range(args.rounds)
        ]
        ahead, in_time = (min(column) for column in zip(*rounds, strict=True))
        found.append(ahead / in_time)
    return found


def print_row(name: str, values: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{value:.2f}' for value in values)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", metavar="PATH", type=Path, nargs="+", help="searched for cases")
    add("--weir", default="bazel-bin/tools/weir")
    add("--threads", type=int, nargs="+", default=[1, 2])
    add("--seconds", type=float, default=0.3, help="per engine and round")
    add("--rounds", type=int, default=4)
    args = parser.parse_args()

    print(f"| model | {' | '.join(f'{threads} thread(s)' for threads in args.threads)} |")
    print("|---" * (1 + len(args.threads)) + "|")
    table = []
    for case in cases.find(args.paths):
        with tempfile.TemporaryDirectory() as scratch:
            table.append(ratios(case, Path(scratch), args))
        print_row(f"`{case.name}`", table[-1])
    print_row("geometric mean", [statistics.geometric_mean(x) for x in zip(*table, strict=True)])


if __name__ == "__main__":
    main()
