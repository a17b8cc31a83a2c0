"""Runs, converts and compiles TensorFlow models, without TensorFlow.

import weir

model = weir.load("saved_model")
scores = model(image=pixels)["scores"]
"""

import importlib

# Imported on first use, so that the `weir` command does not wait for NumPy.
_MODULES = {
    "Error": "_error",
    "Model": "_model",
    "TensorSpec": "_model",
    "compile": "_export",
    "convert": "_export",
    "load": "_model",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'weir' has no attribute '{name}'")
    globals()[name] = getattr(importlib.import_module(f".{_MODULES[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
