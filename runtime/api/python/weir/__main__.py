"""`python -m weir` is the `weir` command."""

from ._programs import become

become("weir")
