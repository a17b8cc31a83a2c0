load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/transforms:__pkg__"])

weir_cc_library(
    name = "term",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "steps",
    pch = "mlir",
    deps = [
        ":term",
        "//runtime/core:attributes",
    ],
)
