"""Runs models in the programs that define what they mean: TensorFlow and LiteRT."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tools.benchmark import cases
from tools.benchmark.cases import Arrays, Case

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("CUDA_VISIBLE_DEVICES", "")

Runner = Callable[[Arrays], Arrays]


def tensor_name(name: str) -> str:
    return name if ":" in name else f"{name}:0"


def feedable(array: np.ndarray) -> np.ndarray:
    return array.astype(object) if array.dtype.kind == "S" else array


def read_graph(path: Path) -> Any:
    import tensorflow as tf
    from google.protobuf import message, text_format

    try:
        return tf.compat.v1.GraphDef.FromString(path.read_bytes())
    except message.DecodeError:
        return text_format.Parse(path.read_text(), tf.compat.v1.GraphDef())


def open_session(case: Case, threads: int = 0) -> Runner:
    """Loads the case's model as TensorFlow Serving or the C API would."""
    import tensorflow as tf

    v1 = tf.compat.v1
    config = v1.ConfigProto(intra_op_parallelism_threads=threads, inter_op_parallelism_threads=1)
    config.allow_soft_placement = True  # models name the GPUs that they were trained on
    session = v1.Session(graph=tf.Graph(), config=config)
    feeds: dict[str, str] = {}
    fetches = {name: tensor_name(name) for name in case.spec.get("fetch", [])}
    with session.graph.as_default():
        if case.model.is_dir():
            meta = v1.saved_model.load(session, case.spec.get("tags", ["serve"]), str(case.model))
            if "signature" in case.spec:
                signature = meta.signature_def[case.spec["signature"]]
                feeds = {key: info.name for key, info in signature.inputs.items()}
                fetches = {key: info.name for key, info in signature.outputs.items()}
        elif case.model.suffix == ".meta":
            saver = v1.train.import_meta_graph(str(case.model))
            saver.restore(session, str(case.model.with_suffix("")))
        else:
            tf.import_graph_def(read_graph(case.model), name="")

    def run(inputs: Arrays) -> Arrays:
        values = {tensor_name(feeds.get(name, name)): feedable(x) for name, x in inputs.items()}
        return {name: cases.storable(y) for name, y in session.run(fetches, values).items()}

    return run


def trace(case: Case) -> tuple[Any, Any]:
    """The signature as a concrete function of its inputs' shapes, and the model that it needs."""
    import tensorflow as tf

    loaded = tf.saved_model.load(str(case.model))
    signature = loaded.signatures[case.spec["signature"]]
    specs = {name: tf.TensorSpec(x.shape, x.dtype, name) for name, x in case.inputs().items()}

    def serve(**inputs: tf.Tensor) -> object:
        return signature(**inputs)

    return tf.function(serve, autograph=False).get_concrete_function(**specs), loaded


def interpreter(path: Path, threads: int = 1) -> Any:
    """LiteRT, or else the older copy of it inside TensorFlow. Both apply XNNPACK by default."""
    try:
        from ai_edge_litert.interpreter import Interpreter
    except ImportError:
        import tensorflow as tf

        Interpreter = tf.lite.Interpreter
    return Interpreter(model_path=str(path), num_threads=threads)
