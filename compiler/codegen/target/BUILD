load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

weir_cc_library(
    name = "target",
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = ["//runtime/core:status"],
)

weir_cc_test(
    name = "target_test",
    deps = [":target"],
)
