"""Finds the cases that TensorFlow's own converter turns into TFLite builtins correctly.

Each case is converted for the shapes of its inputs, run in LiteRT, and judged. OUT/verdicts.jsonl
gets a line for each, and OUT/SET/CASE.tflite the converter's file. A second run resumes the first.
The names of the cases that passed are printed, one a line. Needs TensorFlow and LiteRT.
"""

from __future__ import annotations

import argparse
import json
import os
import signal
import sys
import time
from pathlib import Path
from typing import Any

from tools.benchmark import cases, consumers
from tools.benchmark.cases import Arrays, Case

SECONDS_PER_CASE = 300


def label(case: Case) -> str:
    return "/".join(case.folder.parts[-2:])


def graph_converter(case: Case) -> Any:
    """The converter wants at least one input, and no output that is the end of a loop."""
    import tensorflow as tf

    v1 = tf.compat.v1
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(consumers.read_graph(case.model), name="")
        fetches = [graph.get_tensor_by_name(consumers.tensor_name(x)) for x in case.spec["fetch"]]
        outputs = [tf.identity(fetch).op.name for fetch in fetches]
        inputs = [(name.removesuffix(":0"), list(x.shape)) for name, x in case.inputs().items()]
        inputs = inputs or [(v1.placeholder(tf.float32, []).op.name, [])]
    return v1.lite.TFLiteConverter(graph.as_graph_def(), None, None, inputs, outputs)


def convert(case: Case) -> bytes:
    import tensorflow as tf

    if "signature" not in case.spec:
        return bytes(graph_converter(case).convert())
    converter = tf.lite.TFLiteConverter.from_saved_model(
        str(case.model), [case.spec["signature"]], case.spec.get("tags")
    )
    return bytes(converter.convert())


def run(path: Path, case: Case) -> Arrays:
    interpreter = consumers.interpreter(path)
    if "signature" in case.spec:
        outputs = interpreter.get_signature_runner()(**case.inputs())
        return {name: cases.storable(value) for name, value in outputs.items()}

    interpreter.allocate_tensors()
    for item, value in zip(interpreter.get_input_details(), case.inputs().values(), strict=False):
        interpreter.set_tensor(item["index"], value)
    interpreter.invoke()
    fetched = zip(case.spec["fetch"], interpreter.get_output_details(), strict=True)
    return {name: cases.storable(interpreter.get_tensor(item["index"])) for name, item in fetched}


def find_fault(case: Case, out: Path) -> str | None:
    path = out / f"{label(case)}.tflite"
    try:
        model = convert(case)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(model)
        return case.judge(run(path, case))
    except Exception as error:  # The converter raises every kind.
        return f"{type(error).__name__}: {str(error)[:200]}"


def read_verdicts(journal: Path) -> dict[str, dict[str, Any]]:
    lines = journal.read_text().splitlines() if journal.exists() else []
    return {verdict["case"]: verdict for verdict in map(json.loads, lines)}


def work_through(pending: list[Case], out: Path, journal: Path) -> None:
    """Each case's first line says that it crashed, and stands unless a second follows."""
    with journal.open("a", buffering=1) as log:
        for case in pending:
            print(json.dumps({"case": label(case), "fault": "crashed or hung"}), file=log)
            signal.alarm(SECONDS_PER_CASE)
            start = time.process_time()
            fault = find_fault(case, out)
            seconds = round(time.process_time() - start, 3)
            print(json.dumps({"case": label(case), "fault": fault, "seconds": seconds}), file=log)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="+", help="folders of cases")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    journal = args.out / "verdicts.jsonl"

    # Imported once, before the children that inherit it.
    import tensorflow  # noqa: F401

    wanted = [case for case in cases.find(args.paths) if "error" not in case.spec]
    verdicts = read_verdicts(journal)
    while pending := [case for case in wanted if label(case) not in verdicts]:
        # The converter and LiteRT both abort on some graphs.
        if (child := os.fork()) == 0:
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            work_through(pending, args.out, journal)
            os._exit(0)
        os.waitpid(child, 0)
        verdicts = read_verdicts(journal)

    passed = [label(case) for case in wanted if verdicts[label(case)]["fault"] is None]
    print("\n".join(passed))
    print(f"{len(passed)} of {len(wanted)} cases", file=sys.stderr)


if __name__ == "__main__":
    main()
