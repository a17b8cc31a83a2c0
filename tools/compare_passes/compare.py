"""Compares weir-opt's passes with TensorFlow's. Run it with a Python that has TensorFlow 2.19.

A FileCheck test is compared piece by piece, under the flags of its RUN lines. Both must give the
same module, up to names and order, or both must reject it, TensorFlow with the expected errors. A
piece that departs from TensorFlow on purpose says why in a line that starts with "// DIFFERS:".

A case's folder goes through the TPU bridge: each pass on what TensorFlow's passes before it made,
and then all of them in one run.
"""

import argparse
import collections
import functools
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tools.compare_passes.normal_form import NormalForm
from tools.compare_passes.oracle import Answer, Oracle

SPLIT = "// -----"
BRIDGE_FLAG = "-tf-tpu-bridge"
OWN_OPTIONS = ["=fewest-edges", "=keep-updates-in-place"]  # TensorFlow's passes lack these.
KEPT = "tf.TPUReplicateMetadata,tf.TPUCompilationResult,tf.TPUReplicatedOutput"

# The order in which TensorFlow's passes make up the bridge, which Weir's pipeline must agree with.
BRIDGE = f"""
    -tf-tpu-validate-inputs -tf-canonicalize-compile-and-replicate-attributes
    -tf-executor-graph-pruning=ops-to-preserve={KEPT} -tf-executor-to-functional-conversion
    -tf-guarantee-all-funcs-one-use -tf-shape-inference -tf-tpu-partitioned-op-conversion
    -tf-tpu-reorder-replicate-partitioned-inputs -tf-tpu-cluster-formation
    -tf-tpu-cleanup-cluster-attributes -canonicalize -tf-device-decompose-resource-ops-in-cluster
    -tf-functional-control-flow-to-regions -inline -tf-shape-inference -canonicalize
    -tf-tpu-cleanup-cluster-attributes -tf-resource-op-lifting -canonicalize -cse
    -tf-mark-ops-for-outside-compilation -tf-extract-head-tail-outside-compilation
    -tf-extract-outside-compilation -tf-device-constant-sinking -tf-device-cluster-outlining
    -tf-tpu-resource-read-for-write -tf-tpu-sharding-identification -tf-tpu-resource-partition
    -tf-annotate-parameter-replication -tf-tpu-rewrite -symbol-dce
    -tf-replicate-invariant-op-hoisting -tf-tpu-merge-variables-with-execute
    -tf-tpu-variable-runtime-reformatting -tf-region-control-flow-to-functional
    -tf-functional-to-executor-conversion -tf-executor-break-up-islands -tf-replicate-to-island
    -tf-executor-break-up-islands -tf-parallel-execute-to-islands -tf-executor-break-up-islands
    -tf-launch-to-device-attribute
""".split()


class Comparison:
    def __init__(self, weir_opt: Path, oracle: Oracle) -> None:
        self._weir_opt = weir_opt
        self._oracle = oracle
        self._to_generic = functools.cache(lambda module: self._weir([], [module])[0])
        self.verdicts: collections.Counter[str] = collections.Counter()

    def compare_test(self, path: Path) -> None:
        text = path.read_text()
        pieces = text.split(SPLIT)
        names = [f"{path.name} {_title(piece)}" for piece in pieces]
        for flags in _flags_of(text):
            theirs = BRIDGE if flags == [BRIDGE_FLAG] else flags
            self._judge(names, flags, pieces, [self._oracle.run(theirs, p) for p in pieces])

    def compare_cases(self, folders: list[Path]) -> None:
        modules = graphs = [self._import(folder) for folder in folders]
        answers: list[Answer] = []
        for step, flag in enumerate(BRIDGE, start=1):
            answers = [self._oracle.run([flag], module) for module in modules]
            self._judge([f"{f.name} {step} {flag}" for f in folders], [flag], modules, answers)
            modules = [answer.text for answer in answers]
        self._judge([f"{f.name} {BRIDGE_FLAG}" for f in folders], [BRIDGE_FLAG], graphs, answers)

    def _import(self, folder: Path) -> str:
        case = json.loads((folder / "case.json").read_text())
        with zipfile.ZipFile(folder / "inputs.npz") as inputs:
            feeds = [name.removesuffix(".npy") for name in inputs.namelist()]
        cores = [f"TPU:{i}" for i in range(case["replicas"] * case["cores_per_replica"])]
        devices = json.dumps(
            [
                f"/job:localhost/replica:0/task:0/device:{d}"
                for d in ["CPU:0", "TPU_SYSTEM:0", *cores]
            ]
        )
        module = self._oracle.import_graph(folder / case["model"], feeds, case["fetch"]).text
        return module.replace("attributes {", f"attributes {{tf.devices = {devices}, ", 1)

    def _weir(self, flags: list[str], modules: list[str]) -> list[str]:
        """The generic form of each result, which is blank for a module that is rejected."""
        options = ["-split-input-file", "-mlir-print-op-generic", "-mlir-disable-threading"]
        run = subprocess.run(
            [self._weir_opt, *flags, *options],
            input=f"\n{SPLIT}\n".join(modules).encode(),
            capture_output=True,
            check=False,
        )
        if run.returncode not in (0, 1):
            sys.exit(f"weir-opt {flags} crashed:\n{run.stderr.decode(errors='replace')}")
        return [result.strip() for result in run.stdout.decode().split(SPLIT)]

    def _judge(
        self, names: list[str], flags: list[str], inputs: list[str], answers: list[Answer]
    ) -> None:
        ours = self._weir(flags, inputs)
        theirs = self._weir([], [answer.text for answer in answers])
        for name, given, answer, *results in zip(names, inputs, answers, ours, theirs, strict=True):
            fault = self._fault(given, answer, *results)
            excuse = re.search(r"^// DIFFERS: (.*)", given, re.MULTILINE)
            if excuse and fault:
                self.verdicts["departed"] += 1
                print(f"DIFFERS {name}: {excuse[1]}")
            elif excuse or fault:
                self.verdicts["failed"] += 1
                print(f"FAIL {name}: {fault or 'it does not differ'}")
            else:
                self.verdicts["passed"] += 1

    def _fault(self, given: str, answer: Answer, ours: str, theirs: str) -> str | None:
        if not answer.text:
            if ours:
                return f"only TensorFlow rejects it: {answer.error or 'it crashes'}"
            expected = re.findall(r"expected-error.*?\{\{(.*)\}\}", given)
            if answer.error and any(message not in answer.error for message in expected):
                return f"TensorFlow's error is another: {answer.error}"
            return None
        if not ours or not theirs:
            return "only Weir rejects " + ("TensorFlow's result" if ours else "it")
        a, b = (NormalForm(text, self._to_generic) for text in (ours, theirs))
        if a.ops[-1] == b.ops[-1]:
            return None
        return f"\n  only Weir has       {a.lacking_in(b)}\n  only TensorFlow has {b.lacking_in(a)}"


def _title(piece: str) -> str:
    match = re.search(r"func\.func (?:private )?(@\w+)", piece)
    return match[1] if match else ""


def _flags_of(test: str) -> Iterator[list[str]]:
    for command in re.findall(r"RUN: weir-opt (.*?)%s", test):
        if not any(option in command for option in OWN_OPTIONS):
            yield [
                flag for flag in command.split() if re.match(r"-(tf-|canonicalize|inline)", flag)
            ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="+", type=Path, help="FileCheck tests and cases' folders")
    parser.add_argument("--reference-opt", required=True, type=Path, help="TensorFlow's driver")
    parser.add_argument("--weir-opt", type=Path, default=Path("bazel-bin/tools/weir-opt"))
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/weir/pass_oracle")
    arguments = parser.parse_args()

    comparison = Comparison(arguments.weir_opt, Oracle(arguments.reference_opt, arguments.cache))
    for path in arguments.paths:
        if path.is_file():
            comparison.compare_test(path)
    if folders := [path for path in arguments.paths if path.is_dir()]:
        comparison.compare_cases(folders)
    verdicts = comparison.verdicts
    print(f"{verdicts['departed']} differ on purpose")
    print(f"{verdicts['passed']} passed, {verdicts['failed']} failed")
    return 1 if verdicts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
