load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

weir_cc_library(
    name = "arithmetic_features",
    visibility = ["//compiler/aot:__pkg__"],
)

weir_cc_library(
    name = "target",
    implementation_deps = [":arithmetic_features"],
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = ["//runtime/core:status"],
)

weir_cc_test(
    name = "target_test",
    deps = [":target"],
)
