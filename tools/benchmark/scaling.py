"""Measures a case on one rank and on two, and models its scaling up to 64.

Every rank has one thread. docs/scaling.md explains the model.
"""

from __future__ import annotations

import argparse
import dataclasses
import json
import shlex
import subprocess
from pathlib import Path

from tools.benchmark.cases import Case

RANKS = (2, 4, 8, 16, 32, 64)


@dataclasses.dataclass(frozen=True)
class Network:
    name: str
    ms_per_message: float
    bytes_per_ms: float


NETWORKS = (Network("10 Gb/s", 0.02, 1.25e6), Network("100 Gb/s", 0.002, 12.5e6))


@dataclasses.dataclass(frozen=True)
class Measurement:
    """Of one run, on rank 0."""

    median_ms: float
    peak_rss_mb: float
    bytes_sent: int
    messages_sent: int


@dataclasses.dataclass(frozen=True)
class Forecast:
    compute_ms: float
    bytes_sent: float
    messages_sent: float

    def ms_on(self, network: Network) -> float:
        waiting = self.messages_sent * network.ms_per_message
        return self.compute_ms + waiting + self.bytes_sent / network.bytes_per_ms


def measure(command: list[str]) -> Measurement:
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return Measurement(*(report[field.name] for field in dataclasses.fields(Measurement)))


def with_replicas(two: Measurement, ranks: int) -> Forecast:
    """Each rank keeps the batch that it has with two, and sends its results to all the others."""
    return Forecast(two.median_ms, two.bytes_sent * (ranks - 1), two.messages_sent * (ranks - 1))


def with_shards(one: Measurement, two: Measurement, ranks: int) -> Forecast:
    """Two ranks show how much of the work all of them repeat. Beyond two, a sum has two rounds."""
    repeated = max(2 * two.median_ms - one.median_ms, 0)
    rounds = 1 if ranks == 2 else 2
    return Forecast(
        repeated + (one.median_ms - repeated) / ranks,
        two.bytes_sent * 2 * (ranks - 1) / ranks,
        two.messages_sent * rounds * (ranks - 1),
    )


def print_forecasts(one: Measurement, two: Measurement, shards: bool) -> None:
    columns = ["ranks", "compute, ms", "MB sent per rank", "messages"]
    columns += [f"speed-up at {network.name}" for network in NETWORKS]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for ranks in RANKS:
        run = with_shards(one, two, ranks) if shards else with_replicas(two, ranks)
        alone_ms = one.median_ms if shards else one.median_ms * ranks / 2
        cells = [str(ranks), f"{run.compute_ms:.0f}", f"{run.bytes_sent / 1e6:.2f}"]
        cells.append(f"{run.messages_sent:.0f}")
        cells += [f"{alone_ms / run.ms_on(network):.1f}" for network in NETWORKS]
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", metavar="CASE", type=Path)
    parser.add_argument("mode", choices=["replicas", "shard"])
    parser.add_argument("--batch", type=int, default=1, help="the batch of the whole job")
    parser.add_argument("--seconds", default="5")
    parser.add_argument("--weir", default="bazel-bin/tools/weir")
    parser.add_argument("--mpirun", default="tools/mpirun", help="the launcher, with any flags")
    args = parser.parse_args()

    case = Case.load(args.case)
    bench = [args.weir, "bench", str(case.model), *case.selection(), "--random-inputs", "--json"]
    bench += ["--threads", "1", "--engine", "compiled", "--no-cache", "--seconds", args.seconds]
    for name, value in case.inputs().items():
        bench += ["--shape", f"{name}={'x'.join(map(str, (args.batch, *value.shape[1:])))}"]
    one = measure(bench)
    two = measure([*shlex.split(args.mpirun), "-n", "2", *bench, f"--{args.mode}", "2"])

    print(f"one rank:  {one}\ntwo ranks: {two}")
    print(f"{one.median_ms / two.median_ms:.2f} times the throughput,", end=" ")
    print(f"in {two.peak_rss_mb / one.peak_rss_mb:.0%} of the memory per rank\n")
    print_forecasts(one, two, args.mode == "shard")


if __name__ == "__main__":
    main()
