"""Asks TensorFlow's own passes, in one process for as long as they do not crash it."""

import argparse
import dataclasses
import hashlib
import importlib
import json
import multiprocessing
import os
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any


@dataclasses.dataclass(frozen=True)
class Answer:
    """A module's text, or else TensorFlow's error. Both are empty if it crashed."""

    text: str = ""
    error: str = ""


class Oracle:
    """Keeps each answer on disk, and loads TensorFlow only for a question that is new."""

    def __init__(self, reference_opt: Path, cache: Path) -> None:
        self._reference_opt = reference_opt
        self._cache = cache
        self._tf: Any = None
        self._driver: Any = None
        self._worker: Connection | None = None
        cache.mkdir(parents=True, exist_ok=True)

    def run(self, flags: list[str], module: str) -> Answer:
        return self._ask({"flags": flags, "module": module})

    def import_graph(self, model: Path, feeds: list[str], fetches: list[str]) -> Answer:
        digest = hashlib.sha256(model.read_bytes()).hexdigest()
        return self._ask({"input": str(model), "digest": digest, "feed": feeds, "fetch": fetches})

    def _ask(self, question: dict[str, Any]) -> Answer:
        entry = self._cache / hashlib.sha256(json.dumps(question).encode()).hexdigest()
        if entry.exists():
            return Answer(**json.loads(entry.read_text()))
        worker = self._worker or self._start()
        worker.send(question)
        try:
            answer: Answer = worker.recv()
        except EOFError:
            self._worker, answer = None, Answer()
        entry.write_text(json.dumps(dataclasses.asdict(answer)))
        return answer

    def _start(self) -> Connection:
        if self._tf is None:
            os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
            sys.path.append(str(self._reference_opt.parent))
            self._driver = importlib.import_module(self._reference_opt.stem)
            self._tf = importlib.import_module("tensorflow")
            self._driver.register_extras(self._tf, ",".join(self._driver.EXTRA_PASSES))

        # A fork costs next to nothing, where loading TensorFlow again would take seconds.
        self._worker, other_end = multiprocessing.Pipe()
        context = multiprocessing.get_context("fork")
        context.Process(target=self._serve, args=(other_end,), daemon=True).start()
        other_end.close()
        return self._worker

    def _serve(self, connection: Connection) -> None:
        while True:
            question = connection.recv()
            try:
                connection.send(Answer(text=self._answer(question)))
            except self._tf.errors.OpError as error:
                connection.send(Answer(error=error.message))
            except UnicodeDecodeError as error:
                connection.send(Answer(error=error.object.decode(errors="replace")))

    def _answer(self, question: dict[str, Any]) -> str:
        tf, driver = self._tf, self._driver
        if "input" in question:
            return str(driver.import_graphdef(tf, argparse.Namespace(locations=False, **question)))
        steps = [driver.nest_if_needed(tf, driver.flag_to_step(flag)) for flag in question["flags"]]
        return str(tf.mlir.experimental.run_pass_pipeline(question["module"], ",".join(steps)))
