load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "scheme",
    pch = "mlir",
    deps = ["//compiler/support:tensor_attribute"],
)
