load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_tests")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "builtins",
    textual_hdrs = ["builtins.inc"],
)

weir_cc_library(
    name = "tfl",
    srcs = [
        "dialect.cc",
        "ops.cc",
    ],
    hdrs = [
        "dialect.h",
        "ops.h",
    ],
    pch = "mlir",
    deps = [
        ":builtins",
        "//compiler/dialect:dictionary_op",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "versions",
    pch = "mlir",
    deps = [
        ":tfl",
        "//compiler/dialect/tf",
        "//runtime/core:tensor",
    ],
)

weir_filecheck_tests()
