from ._error import Error
from ._export import compile, convert
from ._model import Model, TensorSpec, load

__all__ = ["Error", "Model", "TensorSpec", "compile", "convert", "load"]
