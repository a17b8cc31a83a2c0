"""The targets of one pass."""

load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_test")

def weir_pass(name, deps = [], **kwargs):
    """A library of NAME.cc and NAME.h, and NAME_test, which runs tests/NAME.mlir.

    Args:
      name: the library's name.
      deps: what it needs besides //compiler/transforms:pass.
      **kwargs: as for weir_cc_library.
    """
    weir_cc_library(
        name = name,
        pch = "mlir",
        deps = deps + [Label("//compiler/transforms:pass")],
        **kwargs
    )
    weir_filecheck_test(name = name + "_test", src = "tests/{}.mlir".format(name))
