"""Times each engine from the start of its process to a case's first answer, with its peak memory.

Peers start from a model that is already converted to their format, and import nothing else. Weir
starts from the SavedModel: first with an empty cache, and then with the one that this left.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools.benchmark.cases import Case
from tools.benchmark.peers import PEERS, Job
from tools.benchmark.race import work_folder

ROUNDS = 3


def measure(command: list[str]) -> tuple[float, float]:
    """The seconds that a command takes, and its peak memory in megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return seconds, usage.ru_maxrss / 1024


def report(name: str, rounds: list[tuple[float, float]]) -> None:
    seconds, megabytes = (min(column) for column in zip(*rounds, strict=True))
    print(f"| {name} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("case", type=Path)
    add("--weir", default="bazel-bin/tools/weir")
    add("--work", type=Path, default=Path(tempfile.gettempdir()) / "weir-race")
    add("--threads", type=int, default=2)
    add("--peer", choices=list(PEERS), help="be this peer's process")
    args = parser.parse_args()
    case = Case.load(args.case)
    if args.peer:
        job = Job(case, case.inputs(), args.threads, work_folder(args.work, case, batch=1))
        PEERS[args.peer](job)(job.inputs)
        os._exit(0)  # Tearing down is no part of starting.

    weir = [args.weir, "run", str(case.model), *case.selection(), "--threads", str(args.threads)]
    weir += ["--inputs", str(case.folder / "inputs.npz")]
    cold, warm = [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as cache:
            cold.append(measure([*weir, "--cache-dir", cache]))
            warm.append(measure([*weir, "--cache-dir", cache]))
    report("weir, empty cache", cold)
    report("weir, warm cache", warm)
    for peer in PEERS:
        command = [sys.executable, "-m", "tools.benchmark.startup", *sys.argv[1:], "--peer", peer]
        report(peer, [measure(command) for _ in range(ROUNDS)])


if __name__ == "__main__":
    main()
