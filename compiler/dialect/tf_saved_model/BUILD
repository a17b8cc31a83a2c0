load("//tools/build:defs.bzl", "weir_cc_library", "weir_dialect_tablegen", "weir_filecheck_tests")

package(default_visibility = ["//third_party:compiler_side"])

weir_dialect_tablegen(name = "generated")

weir_cc_library(
    name = "tf_saved_model",
    srcs = ["ops.cc"],
    hdrs = ["ops.h"],
    pch = "mlir",
    deps = [
        ":generated",
        "//compiler/dialect/tf_type",
    ],
)

weir_filecheck_tests()
