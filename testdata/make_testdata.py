"""Writes the models and arrays of this folder, with TensorFlow's answers beside each model.

Needs TensorFlow 2.19. A case is a folder with a model, inputs.npz and expected.npz.
"""

from __future__ import annotations

import argparse
import gzip
import io
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import tensorflow as tf

v1 = tf.compat.v1
Array = npt.NDArray[Any]

SIDE = 16
SHAPES = ("horizontal", "vertical", "diagonal", "ring")


def save_case(folder: Path, inputs: Mapping[str, Any], expected: Mapping[str, Any]) -> None:
    for name, arrays in (("inputs", inputs), ("expected", expected)):
        values = {key: np.asarray(value) for key, value in arrays.items()}
        storable: dict[str, Any] = {
            key: value.astype("S") if value.dtype == object else value
            for key, value in values.items()
        }
        np.savez(folder / f"{name}.npz", **storable)


def draw(kinds: Array, random: np.random.Generator) -> Array:
    """Noisy images, each of the one of SHAPES that `kinds` names, at a random place."""
    rows, columns = np.mgrid[:SIDE, :SIDE]
    images = []
    for kind in kinds:
        y, x = random.uniform(4, SIDE - 4, 2)
        down, across = rows - y, columns - x
        distance = (down, across, (down - across) / 2**0.5, np.hypot(down, across) - 3.5)[kind]
        images.append(np.exp(-(distance**2)) + random.normal(0, 0.1, distance.shape))
    return np.array(images, np.float32)[..., None]


def shapes_cnn(folder: Path) -> None:
    """A TensorFlow 2 SavedModel: a small convolutional network, trained to tell SHAPES apart."""
    random = np.random.default_rng(0)
    model = tf.Module()
    sizes = [(3, 3, 1, 8), (3, 3, 8, 16), (16, len(SHAPES))]
    model.kernels = [tf.Variable(random.normal(0, 0.3, size), dtype=tf.float32) for size in sizes]
    model.biases = [tf.Variable(tf.zeros(size[-1])) for size in sizes]

    def logits(image: Any) -> Any:
        for kernel, bias in zip(model.kernels[:2], model.biases[:2], strict=True):
            image = tf.nn.relu(tf.nn.bias_add(tf.nn.conv2d(image, kernel, 1, "SAME"), bias))
            image = tf.nn.max_pool2d(image, 2, 2, "VALID")
        return tf.reduce_mean(image, [1, 2]) @ model.kernels[2] + model.biases[2]

    for _ in range(300):
        kinds = random.integers(len(SHAPES), size=32)
        with tf.GradientTape() as tape:
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(
                kinds, logits(draw(kinds, random))
            )
        gradients = tape.gradient(losses, model.variables)
        for variable, gradient in zip(model.variables, gradients, strict=True):
            variable.assign_sub(0.1 * gradient / len(kinds))

    def classify(image: Any) -> dict[str, Any]:
        scores = tf.nn.softmax(logits(image))
        return {"scores": scores, "shape": tf.gather(SHAPES, tf.argmax(scores, 1))}

    serve = tf.function(classify, [tf.TensorSpec([None, SIDE, SIDE, 1], name="image")])
    tf.saved_model.save(model, str(folder / "model"), serve)
    images = draw(np.arange(len(SHAPES)), random)
    save_case(folder, {"image": images}, serve(images))
    pixels = np.round(np.clip(images[SHAPES.index("ring")], 0, 1) * 255).astype(np.uint8)
    (folder / "ring.png").write_bytes(tf.io.encode_png(pixels).numpy())
    (folder / "labels.txt").write_text("\n".join(SHAPES) + "\n")


def counter(folder: Path) -> None:
    """A TensorFlow 2 SavedModel with two signatures: one writes a variable, one loops over it."""
    model = tf.Module()
    model.total, model.step = tf.Variable(10.0), tf.Variable(2.0)

    def add(times: Any) -> dict[str, Any]:
        return {"total": model.total.assign_add(times * model.step)}

    def power(exponent: Any) -> dict[str, Any]:
        def multiply(i: Any, product: Any) -> tuple[Any, Any]:
            return i + 1, product * model.step

        return {"power": tf.while_loop(lambda i, _: i < exponent, multiply, [0, 1.0])[1]}

    signatures = {
        "add": tf.function(add, [tf.TensorSpec([], name="times")]),
        "power": tf.function(power, [tf.TensorSpec([], tf.int32, name="exponent")]),
    }
    tf.saved_model.save(model, str(folder / "model"), signatures)
    save_case(folder, {"times": np.float32(3)}, signatures["add"](3.0))


def frozen_mlp(folder: Path) -> None:
    """A binary GraphDef whose weights are constants."""
    random = np.random.default_rng(0)
    x = random.normal(size=(3, 20)).astype(np.float32)
    with tf.Graph().as_default() as graph, v1.Session() as session:
        features = v1.placeholder(tf.float32, [None, 20], "features")
        hidden = tf.nn.relu(features @ random.normal(size=(20, 32)).astype("f4") + 0.5, "hidden")
        scores = tf.nn.softmax(hidden @ random.normal(0, 0.1, (32, 5)).astype("f4"), name="scores")
        (folder / "model.pb").write_bytes(graph.as_graph_def().SerializeToString())
        save_case(folder, {"features": x}, {"scores": session.run(scores, {features: x})})


def v1_loop(folder: Path) -> None:
    """A TensorFlow 1 SavedModel: a Switch/Merge loop and condition over a reference variable."""
    with tf.Graph().as_default(), v1.Session() as session:
        start = v1.placeholder(tf.int32, [], "start")
        factor = v1.Variable(3, use_resource=False, name="factor")

        def collatz(n: Any, steps: Any) -> tuple[Any, Any]:
            return tf.cond(tf.equal(n % 2, 0), lambda: n // 2, lambda: n * factor + 1), steps + 1

        steps = tf.while_loop(lambda n, _: n > 1, collatz, [start, 0])[1]
        session.run(factor.initializer)
        v1.saved_model.simple_save(session, str(folder / "model"), {"n": start}, {"steps": steps})
        save_case(folder, {"n": np.int32(27)}, {"steps": session.run(steps, {start: 27})})


def vocabulary(folder: Path) -> None:
    """A TensorFlow 1 SavedModel in text form, whose init op fills a table from an asset."""
    words = np.array(["weir", "dam", "river"], "S")
    with tempfile.TemporaryDirectory() as scratch, tf.Graph().as_default(), v1.Session() as session:
        asset = Path(scratch, "words.txt")
        asset.write_text("river\nweir\nmill\n")
        index = tf.lookup.TextFileIndex
        lines = tf.lookup.TextFileInitializer(
            str(asset), tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER
        )
        given = v1.placeholder(tf.string, [None], "words")
        ids = tf.lookup.StaticHashTable(lines, -1).lookup(given)
        signature = v1.saved_model.predict_signature_def({"words": given}, {"ids": ids})

        builder = v1.saved_model.Builder(str(folder / "model"))
        builder.add_meta_graph_and_variables(
            session,
            ["serve"],
            {"serving_default": signature},
            assets_collection=v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
            main_op=v1.tables_initializer(),
            strip_default_attrs=True,
        )
        builder.save(as_text=True)
        session.run(v1.tables_initializer())
        save_case(folder, {"words": words}, {"ids": session.run(ids, {given: words})})


def checkpoint(folder: Path) -> None:
    """A .meta file whose checkpoint has two shards, a partitioned variable, strings and a table."""
    config = v1.ConfigProto(device_count={"CPU": 2})
    with tf.Graph().as_default(), v1.Session(config=config) as session:
        rows = v1.placeholder(tf.int64, [None], "rows")
        with tf.device("/cpu:0"):
            embedding = v1.get_variable(
                "embedding",
                [200, 3],
                initializer=v1.random_normal_initializer(seed=1),
                partitioner=v1.fixed_size_partitioner(3),
            )
        with tf.device("/cpu:1"):
            names = v1.Variable(["", "one", "two" * 50], name="names", use_resource=False)
            table = tf.lookup.experimental.MutableHashTable(tf.int64, tf.int64, -1, name="table")
        outputs = {
            "vectors": tf.gather(tf.convert_to_tensor(embedding), rows, name="vectors"),
            "labels": tf.gather(names, rows % 3, name="labels"),
            "found": tf.identity(table.lookup(rows), name="found"),
        }

        session.run(v1.global_variables_initializer())
        session.run(table.insert(tf.constant([1, 199], tf.int64), tf.constant([7, 8], tf.int64)))
        v1.train.Saver(sharded=True).save(session, str(folder / "model"), write_state=False)
        wanted = np.array([0, 1, 68, 199])
        save_case(folder, {"rows": wanted}, session.run(outputs, {rows: wanted}))


def arrays(folder: Path) -> None:
    """The same few values in each of the layouts that NumPy writes."""
    numbers = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    words = np.array([["weir", ""], ["Fluß", "川"]])
    np.save(folder / "plain.npy", numbers)
    np.save(folder / "objects.npy", words.astype(object))
    np.savez_compressed(
        folder / "layouts.npz",
        fortran=np.asfortranarray(numbers),
        big_endian=numbers.astype(">f4"),
        complex_big_endian=np.array([1 + 2j], ">c8"),
        unicode=words,
        unicode_fortran_big_endian=np.asfortranarray(words.astype(">U4")),
        utf8=np.char.encode(words),
    )


def archives(folder: Path) -> None:
    """ZIP files with the members by which a zipped SavedModel and a Keras file are known."""
    for name, member in (("model.zip", "1/saved_model.pb"), ("model.keras", "model.weights.h5")):
        with zipfile.ZipFile(folder / name, "w") as archive:
            archive.writestr(zipfile.ZipInfo(member), "")


def packed(folder: Path) -> None:
    """The `vocabulary` model in each kind of archive, under a name too long for plain tar."""
    model = folder.parent / "vocabulary/model"
    files = {
        f"{'long name ' * 10}/{path.relative_to(model)}": path.read_bytes()
        for path in sorted(model.rglob("*"))
        if path.is_file()
    }
    for name, form in (("gnu.tar", tarfile.GNU_FORMAT), ("pax.tar", tarfile.PAX_FORMAT)):
        with tarfile.open(folder / name, "w", format=form) as tar:
            for member, contents in files.items():
                header = tarfile.TarInfo(member)
                header.size = len(contents)
                tar.addfile(header, io.BytesIO(contents))
    pax = folder / "pax.tar"
    (folder / "pax.tar.gz").write_bytes(gzip.compress(pax.read_bytes(), mtime=0))
    pax.unlink()
    with zipfile.ZipFile(folder / "model.zip", "w") as archive:
        for member, contents in files.items():
            archive.writestr(zipfile.ZipInfo(member), contents, zipfile.ZIP_DEFLATED)


def main() -> None:
    makers: list[Callable[[Path], None]] = [archives, arrays, shapes_cnn, counter, frozen_mlp]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent)
    out = parser.parse_args().out

    v1_makers: list[Callable[[Path], None]] = [v1_loop, vocabulary, checkpoint]
    for make in [*makers, *v1_makers, packed]:
        if make in v1_makers:
            v1.disable_control_flow_v2()
        folder = out / make.__name__
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        make(folder)


if __name__ == "__main__":
    main()
