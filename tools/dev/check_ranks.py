"""Checks `weir run` under mpirun: its answers, and that a rank's end is the job's end."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tools.benchmark import cases

WEIR = "bazel-bin/tools/weir"
MPIRUN = ["tools/mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
TIMEOUT_SECONDS = 120
MODEL = ["testdata/shapes_cnn/model", "--inputs", "testdata/shapes_cnn/inputs.npz"]

# Replica 1 fails its check, while replica 0 waits for it.
FAILING = """
module attributes {mhlo.num_replicas = 2 : i32} {
  func.func @main() -> tensor<ui32> {
    %id = stablehlo.replica_id : tensor<ui32>
    check.expect_eq_const %id, dense<0> : tensor<ui32>
    %0 = "stablehlo.collective_broadcast"(%id)
        {replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>} : (tensor<ui32>) -> tensor<ui32>
    return %0 : tensor<ui32>
  }
}
"""

# The replicas swap a number for ever.
ENDLESS = """
module attributes {mhlo.num_replicas = 2 : i32} {
  func.func @main() -> tensor<ui32> {
    %id = stablehlo.replica_id : tensor<ui32>
    %0 = stablehlo.while(%x = %id) : tensor<ui32> cond {
      %true = stablehlo.constant dense<true> : tensor<i1>
      stablehlo.return %true : tensor<i1>
    } do {
      %y = "stablehlo.collective_permute"(%x)
          {source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>}
          : (tensor<ui32>) -> tensor<ui32>
      stablehlo.return %y : tensor<ui32>
    }
    return %0 : tensor<ui32>
  }
}
"""


def launch(*ranks: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
    """Starts one rank for each command."""
    words = [str(word) for command in ranks for word in (":", "-n", "1", *command)]
    return subprocess.run(
        MPIRUN + words[1:], capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False
    )


def run_command(model: Sequence[str | Path], output: Path) -> list[str | Path]:
    return [WEIR, "run", *model, "--no-cache", "--threads", "1", "--output", output]


def ranks_give_the_answer_of_one_process(scratch: Path) -> bool:
    subprocess.run(run_command(MODEL, scratch / "alone.npz"), check=True)
    command = run_command([*MODEL, "--replicas", "2", "--shard", "2"], scratch / "out.npz")
    if launch(command, command, command).returncode != 0:
        return False
    want, got = cases.read(scratch / "alone.npz"), cases.read(scratch / "out.npz")
    return not any(cases.compare(got[name], want[name], 1e-5, 0, 0) for name in want)


def a_failing_rank_says_why(scratch: Path) -> bool:
    (scratch / "model.mlir").write_text(FAILING)
    command = run_command([scratch / "model.mlir"], scratch / "out.npz")
    job = launch(command, command)
    is_told = "rank 1: " in job.stderr and "check.expect_eq_const" in job.stderr
    return job.returncode == 1 and is_told and not (scratch / "out.npz").exists()


def a_killed_rank_ends_the_job(scratch: Path) -> bool:
    (scratch / "model.mlir").write_text(ENDLESS)
    command = run_command([scratch / "model.mlir"], scratch / "out.npz")
    job = launch(command, ["timeout", "--signal=KILL", "3", *command])
    return job.returncode != 0 and job.stderr != "" and not (scratch / "out.npz").exists()


def main() -> None:
    checks = [
        ranks_give_the_answer_of_one_process,
        a_failing_rank_says_why,
        a_killed_rank_ends_the_job,
    ]
    failed = 0
    for check in checks:
        with tempfile.TemporaryDirectory() as scratch:
            passed = check(Path(scratch))
        failed += not passed
        print(f"{check.__name__}: {'ok' if passed else 'FAILED'}", flush=True)
    print(f"{len(checks) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
