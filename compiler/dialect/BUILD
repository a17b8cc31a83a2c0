load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "registration",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/dialect/tf_executor",
        "//compiler/dialect/tf_saved_model",
        "//compiler/dialect/tf_type",
        "//compiler/ops:op_table",
    ],
)

weir_cc_library(
    name = "dictionary_op",
    pch = "mlir",
)
