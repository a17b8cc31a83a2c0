"""The package's one exception."""


class Error(RuntimeError):
    """A model, an input or a run is at fault. The message names the file, the input or the node."""

    __module__ = "weir"
