load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_tests")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "node",
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tfl",
        "//compiler/lite/quantize:scheme",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "raise",
    srcs = [
        "counterparts.cc",
        "detection.cc",
        "formulas.cc",
        "integer_arithmetic.cc",
        "layers.cc",
        "raise.cc",
        "recurrent_layers.cc",
        "rules.h",
    ],
    pch = "mlir",
    deps = [
        ":node",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/support:diagnostics",
        "//compiler/transforms:pass",
    ],
)

weir_filecheck_tests()
