"""Writes a model that is large enough to be worth sharding, as zoo.py writes the others."""

from __future__ import annotations

import keras
import numpy as np
from keras import layers

from tools.benchmark import zoo
from tools.benchmark.cases import Arrays

VOCABULARY = 30522


def bert_large() -> zoo.Entry:
    """24 layers of width 1,024: 1.3 GB of weights."""
    ids = keras.Input((None,), dtype="int32", name="ids")
    x = zoo.Positions()(layers.Embedding(VOCABULARY, 1024)(ids))
    x = zoo.encoder(x, depth=24, heads=16, norm_first=True)

    def sample(random: np.random.Generator, batch: int) -> Arrays:
        return {"ids": random.integers(0, VOCABULARY, (batch, 128), np.int32)}

    return zoo.Entry(keras.Model({"ids": ids}, {"tokens": layers.LayerNormalization()(x)}), sample)


if __name__ == "__main__":
    zoo.main({"bert_large": bert_large})
