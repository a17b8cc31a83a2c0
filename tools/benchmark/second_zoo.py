"""Writes further architectures as cases, to show whether what the zoo gains carries over."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
from keras import layers

from tools.benchmark import zoo
from tools.benchmark.cases import Arrays
from tools.benchmark.zoo import Entry, application


def sequences(shape: tuple[int, ...], body: Callable[[Any], Any], batch: int = 1) -> Entry:
    frames = keras.Input(shape, name="frames")

    def sample(random: np.random.Generator, count: int) -> Arrays:
        return {"frames": random.normal(size=(count, *shape)).astype(np.float32)}

    return Entry(keras.Model({"frames": frames}, {"logits": body(frames)}), sample, batch)


def gru(x: Any) -> Any:
    for _ in range(2):
        x = layers.Bidirectional(layers.GRU(192, return_sequences=True, use_cudnn=False))(x)
    return layers.Dense(40)(x)


def wavenet(x: Any) -> Any:
    """Gated, dilated convolutions along time."""
    x = layers.Conv1D(96, 1)(x)
    for rate in (1, 2, 4, 8, 16, 32):
        signal, gate = (
            layers.Conv1D(96, 3, padding="causal", dilation_rate=rate, activation=activation)(x)
            for activation in ("tanh", "sigmoid")
        )
        x = x + layers.Conv1D(96, 1)(signal * gate)
    return layers.Dense(32)(x)


def wide_encoder(x: Any) -> Any:
    """Two layers of BERT-base's width."""
    return zoo.encoder(x, depth=2, heads=12)


def mlp(x: Any) -> Any:
    for width in (1024, 1024, 512):
        x = layers.Dense(width, activation="swish")(x)
    return layers.Dense(10)(x)


ZOO: dict[str, Callable[[], Entry]] = {
    "convnext_tiny": lambda: application(keras.applications.ConvNeXtTiny, 128, scale=255),
    "densenet121": lambda: application(keras.applications.DenseNet121),
    "efficientnet_v2": lambda: application(keras.applications.EfficientNetV2B0, scale=255),
    "mobilenet_v1": lambda: application(keras.applications.MobileNet),
    "nasnet_mobile": lambda: application(keras.applications.NASNetMobile),
    "xception": lambda: application(keras.applications.Xception, 160),
    "gru": lambda: sequences((80, 64), gru),
    "mlp": lambda: sequences((784,), mlp, batch=16),
    "wavenet": lambda: sequences((1000, 20), wavenet),
    "wide_encoder": lambda: sequences((100, 768), wide_encoder),
}

if __name__ == "__main__":
    zoo.main(ZOO)
