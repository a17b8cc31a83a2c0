load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "tensor_attribute",
    pch = "mlir",
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "symbolic_type",
    pch = "mlir",
    deps = [
        "//runtime/core:extent",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "diagnostics",
    pch = "mlir",
    deps = ["//runtime/core:status"],
)
